#pragma once

#include <vector>

namespace racktwin::sim {

/// How many GPUs each node has free. A job takes whole nodes, and what is left over from one more.
class Occupancy {
 public:
  Occupancy(int nodes, int gpus_per_node)
      : per_node_(gpus_per_node),
        used_(nodes),
        faults_(nodes),
        nodes_with_(gpus_per_node + 1),
        free_(nodes * gpus_per_node) {
    nodes_with_.back() = nodes;
  }

  /// A negative count gives GPUs back, or mends a fault.
  void use(int node, int gpus) { change(node, used_[node], gpus); }
  void fail(int node, int faults) { change(node, faults_[node], faults); }
  /// `sign` is 1 to take the GPUs and -1 to give them back.
  void use(const std::vector<int>& gpus, int sign);

  [[nodiscard]] bool is_down(int node) const { return faults_[node] > 0; }
  [[nodiscard]] int free_on(int node) const { return is_down(node) ? 0 : per_node_ - used_[node]; }
  [[nodiscard]] int free() const { return free_; }
  [[nodiscard]] int empty_nodes() const { return nodes_with_.back(); }
  [[nodiscard]] int nodes_with(int free_gpus) const { return nodes_with_[free_gpus]; }
  /// The largest job that would fit. Every smaller one does too.
  [[nodiscard]] int room() const;

 private:
  void change(int node, int& count, int by);

  int per_node_;
  std::vector<int> used_;
  std::vector<int> faults_;
  std::vector<int> nodes_with_;  // By their free GPUs.
  int free_;
};

}  // namespace racktwin::sim
