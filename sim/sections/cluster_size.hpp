#pragma once

#include <optional>

#include "core/quantity.hpp"
#include "core/settings/settings.hpp"
#include "topology/hardware/node.hpp"

namespace racktwin::sim {

/// The ways to give a cluster's size other than in nodes.
struct ClusterSize {
  std::optional<int> gpus;
  std::optional<int> racks;
  std::optional<Watts> power;
};

void declare(core::Settings& settings, ClusterSize& size);

/// The nodes that are sold together: those of an NVLink domain.
[[nodiscard]] int nodes_sold_together(const topology::Node& node);

/// The fewest nodes, as they are sold, that hold so many GPUs.
[[nodiscard]] int nodes_for_gpus(const topology::Node& node, int gpus);

}  // namespace racktwin::sim
