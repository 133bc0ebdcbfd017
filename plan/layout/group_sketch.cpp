#include "plan/layout/group_sketch.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <set>
#include <utility>

#include "core/arithmetic.hpp"
#include "workloads/training/groups.hpp"

namespace racktwin::plan {
namespace {

using sim::Pattern;
using workloads::Role;

/// Sends that leave their domain have communicators of their own, after those of the roles.
enum RemoteSends { remote_forward = workloads::role_count, remote_backward, sketched_communicators };

/// A large all-to-all is routed by a sample of its shifts, of which a few more can stay inside a domain.
constexpr double sampling_margin = 0.9;

/// The lengths of the runs of ranks that share a place. Empty if a place has two runs.
std::vector<int> runs_by(const std::vector<int>& placement, const std::function<int(int)>& place_of) {
  std::vector<int> lengths;
  std::set<int> seen;
  for (int last = -1; const int gpu : placement) {
    if (const int place = place_of(gpu); std::exchange(last, place) != place) {
      if (!seen.insert(place).second) return {};
      lengths.push_back(0);
    }
    ++lengths.back();
  }
  return lengths;
}

int stride_of(const workloads::Training& training, Role role) {
  const int tensor = training.parallelism.tensor;
  switch (role) {
    case workloads::context_group:
    case workloads::shard_group:
      return tensor;
    case workloads::replica_group:
      return tensor * training.shards();
    case workloads::expert_group:
      return training.expert_tensor();
    case workloads::expert_shard_group:
      return training.expert_tensor() * training.parallelism.expert;
    default:
      return 1;
  }
}

bool is_of_experts(Role role) {
  return role == workloads::expert_group || role == workloads::expert_tensor_group ||
         role == workloads::expert_shard_group;
}

}  // namespace

GroupSketch::GroupSketch(const sim::Scenario& scenario, const std::vector<int>& placement) : scenario_(scenario) {
  const topology::Cluster& cluster = scenario.cluster;
  const topology::Interconnect& links = cluster.node.interconnect;
  const auto domains = runs_by(placement, [&](int gpu) { return cluster.domain_of(gpu); });
  const auto nodes = runs_by(placement, [&](int gpu) { return cluster.node_of(gpu); });
  const bool is_plain = links.kind != topology::InterconnectKind::torus && links.bridges.links.empty();
  if (!is_plain || domains.empty() || nodes.empty() || std::ranges::min(domains) != std::ranges::max(domains)) return;

  is_switched_ = links.kind == topology::InterconnectKind::nvswitch;
  domain_ranks_ = domains.front();
  node_ranks_ = std::ranges::min(nodes);
  const topology::Wiring& wiring = cluster.fabric->wiring();
  for (const topology::WiredHost& host : wiring.hosts) {
    Bandwidth all;
    for (const topology::Adapter& adapter : host.adapters) all += std::min(adapter.rate, wiring.slot);
    nic_ = std::max(nic_, all / std::max(1, cluster.node.nics));
  }
}

bool GroupSketch::holds_for(const workloads::Training& training) const {
  return domain_ranks_ > 0 && training.parallelism.order.empty() && (is_switched_ || nests(training.stage_gpus()));
}

GroupSketch::StageSize GroupSketch::stage_size(const workloads::Training& training) const {
  if (!holds_for(training)) return StageSize::unknown;
  const int gpus = training.stage_gpus();
  if (gpus > 2 * domain_ranks_) return StageSize::spans_domains;
  return gpus % domain_ranks_ == 0 ? StageSize::fills_a_domain : StageSize::small;
}

workloads::StepGraph GroupSketch::stages(const workloads::Training& training) const {
  workloads::StepGraph graph{.ranks = training.gpus};
  graph.communicators.assign(sketched_communicators, {.groups = {{0}}});

  const int count = training.parallelism.pipeline;
  const auto is_apart = [&](int one, int other) {
    return holds_for(training) &&
           one * training.stage_gpus() / domain_ranks_ != other * training.stage_gpus() / domain_ranks_;
  };
  for (int stage = 0; stage < count; ++stage) {
    std::vector<int> roles = core::sequence(workloads::role_count);
    const bool leaves_forward = is_apart(stage, (stage + 1) % count);
    const bool leaves_backward = is_apart(stage, (stage + count - 1) % count);
    roles[workloads::to_next_stage] = leaves_forward ? static_cast<int>(remote_forward) : workloads::to_next_stage;
    roles[workloads::from_previous_stage] =
        leaves_backward ? static_cast<int>(remote_forward) : workloads::to_next_stage;
    roles[workloads::to_previous_stage] =
        leaves_backward ? static_cast<int>(remote_backward) : workloads::to_previous_stage;
    roles[workloads::from_next_stage] =
        leaves_forward ? static_cast<int>(remote_backward) : workloads::to_previous_stage;

    const bool has_mirror = count > 1 && (training.directions() > 1 || stage == 0 || stage == count - 1);
    if (!has_mirror) roles[workloads::mirror_group] = -1;
    graph.programs.push_back({.ranks = {0}, .communicators = std::move(roles)});
  }
  return graph;
}

void GroupSketch::describe_group(int role, int size, int stride, const workloads::Training& training,
                                 sim::Network& network) const {
  const topology::Node& node = scenario_.cluster.node;
  const int local = std::min(size, core::divide_up(domain_ranks_, stride));
  // Of two borders in a row, one cuts a group whose span does not divide a domain.
  const bool is_cut = domain_ranks_ % (size * stride) != 0 && stage_size(training) == StageSize::spans_domains;
  const int domains = std::max(core::divide_up(size, local), is_cut ? 2 : 1);
  const sim::GroupShape shape{
      .ranks = size, .domains = domains, .local_ranks = local, .switch_hops = domains > 1 ? 1 : 0};

  // All of a stage's groups run at once, and share their nodes' NICs.
  const bool fills_nodes = stage_size(training) > StageSize::small;
  const Bandwidth of_a_gpu = nic_ * core::divide_up(node.nics, node.gpus);
  const Bandwidth of_all = local * (fills_nodes ? nic_ * node.nics / node_ranks_ : of_a_gpu);
  const bool keeps_rails = scenario_.cluster.design.faults.empty() && scenario_.cluster.design.import.absolute.empty();
  const Bandwidth of_heads =
      keeps_rails ? std::min(of_all, std::min(local, scenario_.collectives.network_heads) * of_a_gpu) : of_all;

  const double leaving = std::max(1, domains - 1) / static_cast<double>(domains);
  const bool is_even = nests(stride) && nests(size * stride);
  const double to_all = local * leaving * (node.nvlink_domain > 1 || !is_even ? sampling_margin : 1);
  network.assume(role, shape, Pattern::ring, of_heads);
  network.assume(role, shape, Pattern::tree, of_heads / (2 * leaving));
  network.assume(role, shape, Pattern::all_to_all, of_all / to_all);
  network.assume(role, shape, Pattern::shift, of_all);
  network.assume(role, shape, Pattern::pair, of_all);
}

void GroupSketch::describe(const workloads::Training& training, sim::Network& network) const {
  network.run_by(training.software);
  for (int communicator = 0; communicator < sketched_communicators; ++communicator)
    network.assume(communicator, {}, Pattern::ring, {});
  if (!holds_for(training)) return;

  for (int index = 0; index < workloads::mirror_group; ++index) {
    const auto role = static_cast<Role>(index);
    if (is_of_experts(role) && !training.has_experts()) continue;
    const int size = workloads::group_size(training, role);
    const int stride = stride_of(training, role);
    if (size > 1 && (is_switched_ || (nests(stride) && nests(size * stride))))
      describe_group(role, size, stride, training, network);
  }

  for (const int sends : {remote_forward, remote_backward}) describe_group(sends, 2, domain_ranks_, training, network);
  for (const int sends : {workloads::to_next_stage, workloads::to_previous_stage}) {
    if (domain_ranks_ > 1) describe_group(sends, 2, 1, training, network);
  }
}

std::optional<int> GroupSketch::lockstep_size(const workloads::Training& training, const std::vector<int>& roles) {
  if (!training.parallelism.order.empty()) return std::nullopt;
  const auto binds = [&](Role role) { return std::ranges::count(roles, role) > 0; };

  int size = 1;
  for (const auto& [outer, inner] : {std::pair{workloads::context_group, workloads::tensor_group},
                                     {workloads::expert_group, workloads::expert_tensor_group}}) {
    if (is_of_experts(outer) && !training.has_experts()) continue;
    const int stride = workloads::group_size(training, inner);
    if (binds(outer) && stride > 1 && !binds(inner)) return std::nullopt;
    size = std::lcm(size, (binds(inner) ? stride : 1) * (binds(outer) ? workloads::group_size(training, outer) : 1));
  }
  return size;
}

}  // namespace racktwin::plan
