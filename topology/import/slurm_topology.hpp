#pragma once

#include <string>

#include "topology/shapes/fat_tree.hpp"

namespace racktwin::topology {

/// Reads a tree or block topology.conf as it stands: a block is a leaf, and nothing has a rate.
[[nodiscard]] Wiring parse_slurm_topology(const std::string& text, const std::string& file);

[[nodiscard]] bool lists_blocks(const std::string& text);

/// Slurm records who is joined to whom, but no NICs and no rates with a unit. This gives each host its NICs, dealt
/// over the leaves that list it, and each switch the up-link capacity that the design's oversubscription implies.
void add_capacities(Wiring& wiring, const TreeSize& size, const FabricDesign& design);

/// As against a topology.conf.
[[nodiscard]] bool is_topology_yaml(const std::string& text);

}  // namespace racktwin::topology
