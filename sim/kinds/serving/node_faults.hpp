#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "core/arithmetic.hpp"
#include "sim/kinds/serving/server.hpp"
#include "sim/work/venue.hpp"

namespace racktwin::sim {

/// The faults of some workers' nodes. They come at even intervals, the first after half of one, so that a run meets its
/// expected number whatever the seed.
class NodeFaults {
 public:
  NodeFaults() = default;
  NodeFaults(const NodeOutages& outages, int gpus, int node_gpus)
      : outages_(outages), gpus_(gpus), node_gpus_(node_gpus), nodes_(core::divide_up(gpus, node_gpus)) {}

  [[nodiscard]] const NodeOutages& outages() const { return outages_; }
  [[nodiscard]] Seconds due() const {
    return outages_.rate > Frequency{} ? Seconds((struck_ + 0.5) / (nodes_ * outages_.rate.value())) : not_due;
  }

  /// The first and the last GPU of the node that is due. Steps of the golden ratio spread the faults evenly.
  [[nodiscard]] std::pair<int, int> strike() {
    const int node = static_cast<int>(nodes_ * std::fmod(struck_++ * std::numbers::phi, 1.0));
    return {node * node_gpus_, std::min(gpus_, (node + 1) * node_gpus_) - 1};
  }

 private:
  NodeOutages outages_;
  int gpus_ = 0;
  int node_gpus_ = 1;
  int nodes_ = 0;
  double struck_ = 0;
};

}  // namespace racktwin::sim
