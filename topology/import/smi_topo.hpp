#pragma once

#include <string>

#include "topology/node.hpp"

namespace racktwin::topology {

/// What the matrix of `nvidia-smi topo -m` says of a node.
struct SmiTopology {
  int gpus = 0;
  int nics = 0;     // Those that share a PCIe switch with a GPU; all of them if none does.
  int nvlinks = 0;  // Of one GPU.
  InterconnectKind kind = InterconnectKind::pcie;
};

[[nodiscard]] SmiTopology parse_smi_topology(const std::string& text, const std::string& file);

/// The node as its `topo` file describes it.
[[nodiscard]] Node with_imported_topology(Node node);

}  // namespace racktwin::topology
