#include "workloads/training/groups.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/arithmetic.hpp"

namespace racktwin::workloads {
namespace {

using Groups = std::vector<std::vector<int>>;

/// Where each rank stands on each axis.
class RankGrid {
 public:
  explicit RankGrid(const Training& job)
      : sizes_{job.parallelism.tensor, job.parallelism.context, 1, job.data_parallel(), job.parallelism.pipeline},
        order_(job.parallelism.order) {
    for (const Axis axis : {Axis::tensor, Axis::context, Axis::data, Axis::pipeline}) {
      if (std::ranges::find(order_, axis) == order_.end()) order_.push_back(axis);
    }
    int stride = 1;
    for (const Axis axis : order_) {
      strides_[index(axis)] = stride;
      stride *= sizes_[index(axis)];
    }
  }

  [[nodiscard]] int on(Axis axis, int rank) const { return rank / strides_[index(axis)] % sizes_[index(axis)]; }

  [[nodiscard]] bool experts_vary_slowest() const {
    const auto expert = std::ranges::find(order_, Axis::expert);
    return expert != order_.end() && expert > std::ranges::find(order_, Axis::data);
  }

 private:
  static int index(Axis axis) { return static_cast<int>(axis); }

  std::array<int, 5> sizes_;
  std::array<int, 5> strides_{};
  std::vector<Axis> order_;
};

/// `group_of` takes a position in `ranks`, and numbers the groups from zero. Groups of one rank never communicate, so
/// one stands for them all.
template <class Key>
Groups grouped(const std::vector<int>& ranks, int size, Key group_of) {
  if (size == 1) return {{ranks.front()}};

  Groups groups(ranks.size() / size);
  for (auto& group : groups) group.reserve(size);
  for (int position = 0; position < core::count_of(ranks); ++position)
    groups[group_of(position)].push_back(ranks[position]);
  return groups;
}

Groups paired(const std::vector<int>& from, const std::vector<int>& to) {
  Groups pairs;
  pairs.reserve(from.size());
  for (std::size_t i = 0; i < from.size(); ++i) pairs.push_back({from[i], to[i]});
  return pairs;
}

void add_groups_within(const Training& job, const RankGrid& grid, Program& stage, StepGraph& graph) {
  const auto add = [&](Role role, const char* name, Activity activity, auto group_of) {
    stage.communicators[role] = graph.add(Communicator{fmt::format("{} of {}", name, stage.name), activity,
                                                       grouped(stage.ranks, group_size(job, role), group_of)});
  };
  const int tensors = job.parallelism.tensor;
  const auto tensor = [&](int position) { return grid.on(Axis::tensor, stage.ranks[position]); };
  const auto data = [&](int position) { return grid.on(Axis::data, stage.ranks[position]); };
  const auto replica = [&](int position) {
    return data(position) * job.parallelism.context + grid.on(Axis::context, stage.ranks[position]);
  };
  add(tensor_group, "tensor parallelism", Activity::tensor_comm, replica);
  add(context_group, "context parallelism", Activity::context_comm,
      [&](int i) { return data(i) * tensors + tensor(i); });
  add(shard_group, "data parallelism", Activity::data_comm,
      [&](int i) { return replica(i) / job.shards() * tensors + tensor(i); });
  add(replica_group, "data parallelism between shard groups", Activity::data_comm,
      [&](int i) { return replica(i) % job.shards() * tensors + tensor(i); });
  if (!job.has_experts()) return;
  const int slices = job.expert_tensor();
  const bool slowest = grid.experts_vary_slowest();
  const auto expert = [&](int i) {
    return slowest ? i / slices / job.expert_replicas() : i / slices % job.parallelism.expert;
  };
  const auto copy = [&](int i) {
    return slowest ? i / slices % job.expert_replicas() : i / slices / job.parallelism.expert;
  };
  add(expert_tensor_group, "tensor parallelism in experts", Activity::tensor_comm, [&](int i) { return i / slices; });
  add(expert_group, "expert parallelism", Activity::expert_comm, [&](int i) { return copy(i) * slices + i % slices; });
  add(expert_shard_group, "data parallelism of experts", Activity::data_comm,
      [&](int i) { return expert(i) * slices + i % slices; });
}

void add_groups_between(Program& earlier, Program& later, StepGraph& graph) {
  earlier.communicators[to_next_stage] = later.communicators[from_previous_stage] = graph.add(
      Communicator{"activations from " + earlier.name, Activity::pipeline_comm, paired(earlier.ranks, later.ranks)});
  later.communicators[to_previous_stage] = earlier.communicators[from_next_stage] = graph.add(
      Communicator{"gradients from " + later.name, Activity::pipeline_comm, paired(later.ranks, earlier.ranks)});
}

}  // namespace

int group_size(const Training& training, Role role) {
  switch (role) {
    case tensor_group:
      return training.parallelism.tensor;
    case context_group:
      return training.parallelism.context;
    case expert_group:
      return training.parallelism.expert;
    case expert_tensor_group:
      return training.expert_tensor();
    case shard_group:
      return training.shards();
    case replica_group:
      return training.replicas() / training.shards();
    case expert_shard_group:
      return training.expert_replicas();
    default:
      return 2;
  }
}

std::vector<std::vector<int>> ranks_by_stage(const Training& training) {
  const RankGrid grid(training);
  Groups stages(training.parallelism.pipeline);
  for (int rank = 0; rank < training.gpus; ++rank) stages[grid.on(Axis::pipeline, rank)].push_back(rank);
  return stages;
}

void add_stages(const Training& training, StepGraph& graph) {
  const RankGrid grid(training);
  const int count = training.parallelism.pipeline;
  auto& stages = graph.programs;
  graph.ranks = training.gpus;
  for (auto& ranks : ranks_by_stage(training)) {
    stages.push_back({.name = fmt::format("stage {}", stages.size()),
                      .ranks = std::move(ranks),
                      .communicators = std::vector<int>(role_count, -1)});
  }
  for (auto& stage : stages) add_groups_within(training, grid, stage, graph);
  if (count == 1) return;
  for (int stage = 0; stage < count; ++stage) add_groups_between(stages[stage], stages[(stage + 1) % count], graph);

  // The two ends share tied embeddings, and under DualPipe every stage shares all its weights with its mirror image.
  const bool is_mirrored = training.directions() > 1;
  for (int stage = 0; stage < (is_mirrored ? count / 2 : 1); ++stage) {
    Program& upper = stages[stage];
    Program& lower = stages[count - 1 - stage];
    upper.communicators[mirror_group] = lower.communicators[mirror_group] =
        graph.add(Communicator{is_mirrored ? "mirror of " + upper.name : "tied embeddings", Activity::data_comm,
                               paired(upper.ranks, lower.ranks)});
  }
}

}  // namespace racktwin::workloads
