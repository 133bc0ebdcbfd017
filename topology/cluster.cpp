#include "topology/cluster.hpp"

#include <algorithm>

#include "topology/shapes/dragonfly.hpp"
#include "topology/shapes/fat_tree.hpp"

namespace racktwin::topology {

int Cluster::domain_nodes() const {
  for (int size = node.nvlink_domain; 8 * size >= 7 * node.nvlink_domain; --size) {
    if (nodes % size == 0) return size;
  }
  return node.nvlink_domain;
}

const SwitchModel& Cluster::switch_at(int tier) const {
  static const SwitchModel ideal;
  const auto& upper = design.upper_switches;
  if (tier > 0 && !upper.empty()) return upper[std::min<std::size_t>(tier, upper.size()) - 1];
  return design.switch_model ? *design.switch_model : ideal;
}

int Cluster::breakout_at(int tier) const {
  if (tier == 0 || design.upper_switches.empty()) return design.breakout();
  return static_cast<int>(
      std::clamp(switch_at(tier).port_bandwidth.value_or(cable_rate()) / cable_rate() + 1e-9, 1.0, 16.0));
}

Bandwidth Cluster::cable_rate() const {
  const Bandwidth of_nic = node.nic_bandwidth / design.nic_ports;
  const auto& port = switch_model().port_bandwidth;
  return port ? std::min(of_nic, *port / design.breakout()) : of_nic;
}

Seconds Cluster::switching_latency(int hops) const {
  Seconds latency;
  for (int hop = 0; hop < hops; ++hop) latency += switch_at(std::min(hop, hops - 1 - hop)).latency;
  return latency;
}

Wiring generate_wiring(const Cluster& cluster) {
  FabricDesign design = cluster.design;
  TreeSize size{cluster.nodes, cluster.node.nics, cluster.switch_model().radix * design.breakout(),
                cluster.link_rate()};
  for (int tier = 1; tier <= std::ssize(design.upper_switches); ++tier)
    size.upper_radix.push_back(cluster.switch_at(tier).radix * cluster.breakout_at(tier));
  if (design.shape() == FabricShape::rail_only) design.planes = std::max(1, cluster.node.nics);

  Wiring wiring = design.shape() == FabricShape::dragonfly        ? build_dragonfly(size, design)
                  : design.shape() == FabricShape::dragonfly_plus ? build_dragonfly_plus(size, design)
                                                                  : build_fat_tree(size, design);
  wiring.slot = cluster.node.slot_bandwidth();
  return wiring;
}

}  // namespace racktwin::topology
