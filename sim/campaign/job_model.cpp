#include "sim/campaign/job_model.hpp"

#include <algorithm>
#include <memory>

#include "core/arithmetic.hpp"
#include "core/catalog.hpp"
#include "core/random.hpp"
#include "workloads/trace/replay.hpp"
#include "workloads/training_step.hpp"

namespace racktwin::sim {
namespace {

using workloads::Activity;

/// Enough of the recording's nodes, on a non-blocking tree, to hold the recorded ranks. A trace that names no GPU is
/// taken to come from the usual node of the cluster's.
topology::Cluster recording_cluster(const Scenario& scenario, const Job& job, int ranks) {
  topology::Cluster cluster{
      .node = job.recorded_on.value_or(core::catalog::has("gpus", scenario.cluster.node.gpu.name)
                                           ? core::from_catalog<topology::Node>("nodes", scenario.cluster.node.gpu.name)
                                           : scenario.cluster.node)};
  cluster.node.nics = std::max(cluster.node.nics, 1);
  cluster.nodes = core::divide_up(ranks, cluster.node.gpus);
  cluster.design.technology = core::from_catalog<topology::Technology>("technologies", "infiniband");
  cluster.fabric =
      std::make_shared<topology::Fabric>(topology::generate_wiring(cluster), topology::Routing::adaptive, 0);
  return cluster;
}

/// Takes from each recorded collective the time that its transfer needs on the recording's hardware. What is left was
/// spent waiting for ranks that are not in the trace, and stays the same on any network.
void separate_waits(workloads::StepGraph& graph, const Scenario& scenario, const Job& job) {
  const int ranks = job.trace->world > 1 ? job.trace->world : graph.ranks;
  const topology::Cluster cluster = recording_cluster(scenario, job, ranks);
  auto communicators = graph.communicators;
  for (auto& communicator : communicators) {
    auto& groups = communicator.groups;
    if (core::count_of(groups.front()) == graph.ranks && communicator.activity != Activity::pipeline_comm)
      groups = {core::sequence(ranks)};
    std::erase_if(groups, [&](const std::vector<int>& group) { return group.front() >= ranks; });
  }
  const auto gpus = core::sequence(ranks);
  const Background none;
  Network network(cluster, scenario.collectives, communicators, gpus, none);
  for (const auto& program : graph.programs) {
    for (const auto& operation : program.operations) {
      if (operation.type != workloads::Operation::Type::exchange) continue;
      auto& exchange = graph.exchanges[operation.work];
      exchange.wait = std::max(
          Seconds{},
          exchange.wait - plan_collective(exchange, program.communicators[exchange.communicator], network).time());
    }
  }
}

}  // namespace

StepOutcome simulate_job_step(const Scenario& scenario, const Job& job, const std::vector<int>& placement, Watts cap,
                              const Background& background, bool keep_timeline) {
  topology::Gpu gpu = power::capped(scenario.cluster.node.gpu, cap);
  workloads::StepGraph graph = job.trace
                                   ? workloads::lower_trace(*job.trace, job.training.gpus,
                                                            job.recorded_on.value_or(scenario.cluster.node).gpu, gpu)
                                   : workloads::lower_step(job.training);
  // A recording already holds its stragglers and its stack's overheads.
  const workloads::Software software = job.trace ? workloads::Software{} : job.training.software;
  if (job.trace) {
    gpu.slow_spread = 0;
    separate_waits(graph, scenario, job);
  }
  Network network(scenario.cluster, scenario.collectives, graph.communicators, placement, background);
  network.efficiency = software.fabric_efficiency;
  StepOutcome step = simulate_step(
      {graph, network, gpu, software, scenario.fidelity, static_cast<std::uint64_t>(scenario.seed), keep_timeline});
  if (step.time == Seconds{}) throw core::InputError({{{}, job.name, "its step takes no time; give it work to do"}});
  return step;
}

StepOutcome simulate_alone(const Scenario& scenario, const Job& job) {
  return simulate_job_step(scenario, job, place(*job.gpus, job.placement, scenario.cluster, {}, scenario.seed),
                           scenario.power_cap());
}

Bytes checkpoint_size(const Job& job) {
  if (!job.model) return {};
  return static_cast<double>(workloads::parameters(job.training.model)) *
         (topology::width(job.training.base_precision()) + job.training.software.optimizer_state);
}

double samples_per_step(const Job& job) { return job.model ? job.training.global_batch() : 0; }

power::Duty duty_of(const StepOutcome& step) {
  const TimeSplit& split = step.split;
  const Seconds kernels = split[Activity::compute] + split[Activity::optimizer];
  const Seconds tensor_bound = std::min(split.tensor_bound, kernels);
  return {(tensor_bound + split[Activity::overlap_slowdown]) / step.time, (kernels - tensor_bound) / step.time,
          split.communication() / step.time};
}

}  // namespace racktwin::sim
