#pragma once

#include <algorithm>
#include <memory>
#include <utility>

#include "topology/hardware/node.hpp"
#include "topology/routing/fabric.hpp"

namespace racktwin::topology {

/// Nodes of one kind and the fabric between them. GPUs are numbered node by node.
struct Cluster {
  int nodes = 1;
  Node node;
  FabricDesign design;
  std::shared_ptr<const Fabric> fabric;

  [[nodiscard]] int gpus() const { return nodes * node.gpus; }
  [[nodiscard]] int node_of(int gpu) const { return gpu / node.gpus; }
  [[nodiscard]] int domain_of(int gpu) const {
    return node.nvlink_domain == 1 ? node_of(gpu) : node_of(gpu) / domain_nodes();
  }
  /// Racks are filled equally where that leaves at most an eighth of each empty: 64 NVL72 trays are four racks of 16.
  [[nodiscard]] int domain_nodes() const;
  [[nodiscard]] int rack_nodes() const { return node.per_rack == node.nvlink_domain ? domain_nodes() : node.per_rack; }
  [[nodiscard]] const SwitchModel& switch_model() const { return switch_at(0); }
  [[nodiscard]] const SwitchModel& switch_at(int tier) const;
  /// The cables that each of its ports is split into.
  [[nodiscard]] int breakout_at(int tier) const;
  /// Of one cable,
  [[nodiscard]] Bandwidth cable_rate() const;
  /// and of all of one NIC. The copies of a fabric carry equal parts, so one wiring with links of this rate stands for
  /// them all.
  [[nodiscard]] Bandwidth link_rate() const { return design.nic_ports * cable_rate(); }
  /// Through so many switches.
  [[nodiscard]] Seconds switching_latency(int hops) const;

  /// The NICs that a GPU sends through: the first, and how many rails follow from it.
  [[nodiscard]] std::pair<Port, int> ports_of(int gpu) const {
    const int slot = gpu % node.gpus;
    const int first = slot * node.nics / node.gpus;
    return {{node_of(gpu), first}, std::max(1, (slot + 1) * node.nics / node.gpus - first)};
  }
};

/// A generated tree for the cluster's nodes, before any faults.
[[nodiscard]] Wiring generate_wiring(const Cluster& cluster);

}  // namespace racktwin::topology
