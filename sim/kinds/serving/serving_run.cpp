#include "sim/kinds/serving/serving_run.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "sim/kinds/serving/handover.hpp"
#include "sim/kinds/serving/served.hpp"
#include "workloads/serving/workers.hpp"

namespace racktwin::sim {
namespace {

using workloads::Inference;

constexpr std::int64_t pilot_requests = 10'000;
/// A sample lasts at least so many times a user's stay, so that its start and end hardly count.
constexpr double stays_in_a_sample = 40;

/// A short steady run shows what the fleet sustains, and for how long a user stays.
ServingSteps run_load(const workloads::Serving& serving, const Stations& stations) {
  const workloads::Arrivals& arrivals = *serving.requests;
  if (!arrivals.rate) return run_deployment(serving, stations);
  const Seconds by_sample(static_cast<double>(arrivals.sample) / arrivals.rate->value());
  if (length_of_load(arrivals) <= by_sample) return run_deployment(serving, stations);

  workloads::Serving pilot = serving;
  pilot.requests->count = std::min(arrivals.sample, pilot_requests);
  pilot.requests->daily.reset();
  pilot.autoscale.reset();
  const auto served = std::any_cast<Served>(run_deployment(pilot, stations).own.detail);

  const Seconds stay = arrivals.turns * (served.latency.mean - served.mean_queueing + arrivals.think_time);
  const Frequency simulated_rate = std::min(*arrivals.rate, served.sustainable_rate);
  const Seconds longest(workloads::most_requests / 2.0 / simulated_rate.value());
  const Seconds length = std::max(by_sample, std::min(stays_in_a_sample * stay, longest));
  if (length >= length_of_load(arrivals) && *arrivals.rate * length < workloads::most_requests / 2.0)
    return run_deployment(serving, stations);

  const StandingLoad standing(arrivals, length, served.sustainable_rate);
  return run_deployment(serving, stations, &standing);
}

}  // namespace

StepOutcome serve(const workloads::Training& job, const workloads::Serving& serving, const Venue& venue,
                  const std::vector<int>& placement) {
  const workloads::Workers answering = workloads::answering_workers(job, serving);
  const std::optional<workloads::Workers> prefill = workloads::prefill_workers(job, serving);
  const Inference model(answering.job, answering.serving);
  std::optional<Inference> prompts;

  workloads::StepGraph graph;
  model.add_replicas(graph, "replicas");
  if (prefill) {
    prompts.emplace(prefill->job, prefill->serving).add_replicas(graph, "prefill workers");
    Handover::add_lanes(graph);
  }
  return venue.run(graph, job.software, placement, [&](const StepSetup& setup) {
    Stations stations{{model, setup, 0, venue.outages}};
    if (prompts) stations.prefill.emplace(Stationed{*prompts, setup, 1, venue.outages});
    return run_load(serving, stations).own;
  });
}

ServingSteps serve_across_pools(const workloads::Training& job, const workloads::Serving& serving, const Seat& answers,
                                const Seat& prompts) {
  const workloads::Workers answering = workloads::answering_workers(job, serving);
  const workloads::Workers prefill = *workloads::prefill_workers(job, serving);
  const Inference answering_model(answering.job, answering.serving);
  const Inference prefill_model(prefill.job, prefill.serving);

  workloads::StepGraph answering_graph;
  workloads::StepGraph prefill_graph;
  answering_model.add_replicas(answering_graph, "replicas");
  prefill_model.add_replicas(prefill_graph, "prefill workers");

  ServingSteps steps;
  std::ignore = answers.venue.run(answering_graph, job.software, answers.placement, [&](const StepSetup& here) {
    return prompts.venue.run(prefill_graph, job.software, prompts.placement, [&](const StepSetup& there) {
      steps = run_load(serving, {{answering_model, here, 0, answers.venue.outages},
                                 Stationed{prefill_model, there, 0, prompts.venue.outages}});
      return StepOutcome{};
    });
  });
  return steps;
}

}  // namespace racktwin::sim
