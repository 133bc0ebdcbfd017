#include "sim/scenario/job_step.hpp"

#include <algorithm>

namespace racktwin::sim {

NodeOutages outages_in(const Scenario& pool, int gpus) {
  const Failures& failures = pool.failures;
  const topology::Node& node = pool.cluster.node;
  const bool has_stand_in = failures.spares > 0 || gpus + node.gpus <= pool.cluster.gpus();
  const Seconds waiting = has_stand_in ? Seconds{} : failures.node_repair(node);
  return {failures.node_rate(node), failures.detection, failures.detection + waiting + failures.restart};
}

StepOutcome simulate_job_step(const Scenario& scenario, const Job& job, const std::vector<int>& placement, Watts cap,
                              const Background& background, bool keep_timeline) {
  const Venue venue{.cluster = scenario.cluster,
                    .collectives = scenario.collectives,
                    .background = background,
                    .gpu = power::capped(scenario.cluster.node.gpu, cap),
                    .fidelity = scenario.fidelity,
                    .seed = static_cast<std::uint64_t>(scenario.seed),
                    .keep_timeline = keep_timeline,
                    .outages = outages_in(scenario, *job.gpus)};
  StepOutcome step = job.work().simulate(venue, placement);
  if (step.time == Seconds{}) throw core::InputError({{{}, job.name, "its step takes no time; give it work to do"}});
  return step;
}

StepOutcome simulate_alone(const Scenario& scenario, const Job& job) {
  return simulate_job_step(scenario, job,
                           place(*job.gpus, job.grouped_placement(), scenario.cluster, {}, scenario.seed),
                           scenario.power_cap());
}

power::Duty duty_of(const StepOutcome& step) {
  using workloads::Activity;
  if (step.gpus_idle) return {};
  if (step.busy_draw)
    return {.memory = 1 - step.split[Activity::input_stall] / step.time, .memory_share = step.busy_draw};

  const TimeSplit& split = step.split;
  const Seconds kernels = split[Activity::compute] + split[Activity::optimizer];
  const Seconds tensor_bound = std::min(split.tensor_bound, kernels);
  // A stage that waits for another spins in its receive, and draws what communication does.
  return {(tensor_bound + split[Activity::overlap_slowdown]) / step.time, (kernels - tensor_bound) / step.time,
          (split.communication() + split[Activity::bubble]) / step.time};
}

}  // namespace racktwin::sim
