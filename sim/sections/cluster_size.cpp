#include "sim/sections/cluster_size.hpp"

#include "core/arithmetic.hpp"
#include "core/limits.hpp"

namespace racktwin::sim {

void declare(core::Settings& settings, ClusterSize& size) {
  settings.add("gpus", size.gpus, "In place of nodes: at least so many, in whole nodes and NVLink domains.")
      .within(1, core::most_gpus);
  settings.add("racks", size.racks, "In place of nodes: full racks of them.").within(1, 1e5);
  settings.add("power", size.power, "In place of nodes: the most that a site of this design power holds.")
      .within(100, 1e10);
}

int nodes_sold_together(const topology::Node& node) {
  return node.interconnect.kind == topology::InterconnectKind::torus ? 1 : node.nvlink_domain;
}

int nodes_for_gpus(const topology::Node& node, int gpus) {
  const int together = nodes_sold_together(node);
  return core::divide_up(gpus, together * node.gpus) * together;
}

}  // namespace racktwin::sim
