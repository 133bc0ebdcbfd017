#pragma once

#include "topology/shapes/fat_tree.hpp"

namespace racktwin::topology {

/// The balanced dragonfly of Kim et al. (2008). A quarter of a switch's ports go to nodes, half to the other switches
/// of its group, and a quarter, over the oversubscription, to other groups. Every pair of switches in a group is
/// joined, and every pair of groups. Throws ValueError if the nodes need more groups than can be.
[[nodiscard]] Wiring build_dragonfly(const TreeSize& size, const FabricDesign& design);

/// Dragonfly+ (Shpiner et al. 2017). A group is a two-tier tree, and half of its spines' ports, over the
/// oversubscription, go to other groups.
[[nodiscard]] Wiring build_dragonfly_plus(const TreeSize& size, const FabricDesign& design);

}  // namespace racktwin::topology
