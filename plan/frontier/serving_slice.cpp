#include "plan/frontier/serving_slice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/arithmetic.hpp"
#include "plan/frontier/job_trials.hpp"
#include "plan/frontier/serving_design.hpp"
#include "workloads/training/layout_rules.hpp"

namespace racktwin::plan {
namespace {

constexpr int least_slice_gpus = 64;
constexpr std::int64_t requests_in_a_trial = 20'000;

int copies_in(const sim::Scenario& scenario, const workloads::Arrivals& arrivals) {
  const topology::Cluster& cluster = scenario.cluster;
  const int gpus = *scenario.jobs.front().gpus;
  const bool is_generated = cluster.design.import.absolute.empty() && cluster.design.faults.empty();
  const bool is_listed = scenario.jobs.front().placement.policy == sim::PlacementPolicy::listed;
  if (arrivals.recorded || !scenario.pools.empty() || !is_generated || is_listed) return 1;

  const int domain = cluster.node.gpus * cluster.domain_nodes();
  for (const int slice : workloads::divisors(gpus)) {
    if (slice >= least_slice_gpus && slice % domain == 0 && slice % 8 == 0) return gpus / slice;
  }
  return 1;
}

void cut_down(const sim::Scenario& whole, const workloads::Arrivals& arrivals, int copies, core::Node& document) {
  const auto set = [&](const char* key, auto value) { core::assign(document, fmt::format("{}={}", key, value)); };
  if (copies > 1) {
    const int gpus = *whole.jobs.front().gpus / copies;
    set("jobs.0.gpus", gpus);
    set("cluster.nodes", gpus / whole.cluster.node.gpus);
    document.find("cluster")->erase("wired_for");
    if (core::Node* failures = document.find("failures")) failures->erase("spares");
    if (core::Node* facility = document.find("facility")) {
      for (const char* key : {"capacity", "power_limit"}) facility->erase(key);
    }
  }

  const int clients = core::divide_up(arrivals.clients.value_or(0), copies);
  if (clients > 0) set("jobs.0.requests.clients", clients);
  const std::int64_t enough = std::max<std::int64_t>(requests_in_a_trial, 5LL * clients * arrivals.turns);
  const std::int64_t count = core::divide_up<std::int64_t>(arrivals.count.value_or(enough), copies);
  if (!arrivals.rate) return set("jobs.0.requests.count", std::min(count, enough));

  set("jobs.0.requests.rate", fmt::format("{}/s", arrivals.rate->value() / copies));
  set("jobs.0.requests.sample", std::min(arrivals.sample, enough));
  if (arrivals.count) set("jobs.0.requests.count", count);
}

/// A trace's mean lengths, with the mean of their two deviations.
std::string lengths_of(const workloads::RequestLog& log) {
  std::array<double, 2> means{};
  double spread = 0;
  for (const int part : {0, 1}) {
    double squares = 0;
    for (const workloads::Request& request : log.requests) {
      const double length = std::max(1, part == 0 ? request.input : request.output);
      means[part] += length / core::count_of(log.requests);
      squares += length * length / core::count_of(log.requests);
    }
    spread += std::sqrt(std::max(0.0, squares / (means[part] * means[part]) - 1)) / 2;
  }
  return fmt::format("{{input_tokens: {:.0f}, output_tokens: {:.0f}, spread: {:.3f}}}", means[0], means[1],
                     std::min(spread, 10.0));
}

}  // namespace

ServingSlice slice_of(const core::Node& document, int job) {
  const auto refuse = [&](const std::string& key, const char* message) {
    const std::string path = fmt::format("jobs.{}.{}", job, key);
    throw core::InputError({{document.nearest(path).where, path, message}});
  };

  ServingSlice slice{with_job_alone(document, job)};
  core::Node& alone = slice.own_requests.find("jobs")->children.front();
  if (alone.written_at("prefill.pool") != nullptr)
    refuse("prefill.pool", "workers in two pools are not searched; write their layouts, and use sweep");
  write_workers("{}", alone);
  alone.erase("autoscale");

  const sim::Scenario whole = sim::resolve_scenario(slice.own_requests);
  if (!whole.jobs.front().training().model.generates())
    refuse("model", "writes no text, so it has no frontier; use sweep");
  const workloads::Arrivals& arrivals = *std::get<sim::ServingWork>(whole.jobs.front().kind).serving().requests;
  slice.copies = copies_in(whole, arrivals);
  cut_down(whole, arrivals, slice.copies, slice.own_requests);

  slice.lengths_only = slice.own_requests;
  core::Node& bare = slice.lengths_only.find("jobs")->children.front();
  if (arrivals.recorded) bare.put("requests", core::parse_value(lengths_of(*arrivals.recorded), bare.where));
  for (const char* key : {"rate", "daily", "duration", "clients", "think_time", "sample"})
    bare.find("requests")->erase(key);
  core::assign(bare, "requests.count=1");
  slice.scenario = sim::resolve_scenario(slice.lengths_only);
  return slice;
}

}  // namespace racktwin::plan
