#include "sim/scheduler/occupancy.hpp"

#include <algorithm>
#include <vector>

namespace racktwin::sim {

void Occupancy::change(int node, int& count, int by) {
  --nodes_with_[free_on(node)];
  free_ -= free_on(node);
  count += by;
  ++nodes_with_[free_on(node)];
  free_ += free_on(node);
}

void Occupancy::use(const std::vector<int>& gpus, int sign) {
  for (auto first = gpus.begin(); first != gpus.end();) {
    const int node = *first / per_node_;
    const auto last = std::find_if(first, gpus.end(),
                                   [&](int gpu) { return gpu < node * per_node_ || gpu >= (node + 1) * per_node_; });
    use(node, sign * static_cast<int>(last - first));
    first = last;
  }
}

int Occupancy::room() const {
  int part = per_node_ - 1;
  while (part > 0 && nodes_with_[part] == 0) --part;
  return empty_nodes() * per_node_ + part;
}

}  // namespace racktwin::sim
