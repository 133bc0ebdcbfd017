#pragma once

#include <algorithm>
#include <vector>

#include "topology/shapes/wiring.hpp"

namespace racktwin::topology {

struct TreeSize {
  int nodes = 1;
  int nics = 1;  // Of a node, over all planes.
  int radix = 64;
  Bandwidth rate;
  std::vector<int> upper_radix;  // Spine first, where it is not the leaves'. The last holds for all above.

  [[nodiscard]] int radix_at(int tier) const {
    return tier == 0 || upper_radix.empty() ? radix : upper_radix[std::min<std::size_t>(tier, upper_radix.size()) - 1];
  }
};

/// The fat tree with the fewest tiers, and then the fewest switches above its leaves. A partly filled leaf keeps all
/// its up-links, as in NVIDIA's SuperPOD designs, so that nodes can be added without recabling.
[[nodiscard]] Wiring build_fat_tree(const TreeSize& size, const FabricDesign& design);

}  // namespace racktwin::topology
