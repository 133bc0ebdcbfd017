#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "topology/cluster.hpp"

namespace racktwin::sim {

enum class PlacementPolicy { packed, spread, random, listed };
inline core::Names names(PlacementPolicy /*unused*/) { return {"packed", "spread", "random", "listed"}; }

struct Placement {
  PlacementPolicy policy = PlacementPolicy::packed;
  std::vector<std::string> nodes;  // Numbers, names or host ranges.
  int gpus_per_node = 0;           // 0 for all.
};

void declare(core::Settings& settings, Placement& placement);

/// A GPU for each rank, from those that are not `taken`; nothing if there are too few. A listed node that the cluster
/// lacks is a ValueError.
[[nodiscard]] std::vector<int> place(int ranks, const Placement& placement, const topology::Cluster& cluster,
                                     const std::vector<bool>& taken, std::uint64_t seed);

}  // namespace racktwin::sim
