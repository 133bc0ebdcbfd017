#pragma once

#include <string>
#include <vector>

#include "topology/hall/equipment.hpp"

namespace racktwin::topology {

enum class RackKind { compute, network, storage, service };
inline core::Names names(RackKind /*unused*/) { return {"compute", "network", "storage", "service"}; }

struct Rack {
  std::string name;
  RackKind kind = RackKind::compute;
  int row = 0;  // Counted through all the halls.
  int hall = 0;
  Metres x;  // Of its corner: along the row,
  Metres y;  // and across the rows.
  int nodes = 0;
  int spares = 0;
  int units = 0;  // In use.
  Kilograms weight;
  Watts equipment;  // What draws power beside the nodes, with the optics once they are known.
};

/// The most nodes that a rack's height, load and feed allow, of which each draws `node_power`. It can be 0.
[[nodiscard]] int nodes_that_fit(const Node& node, const RackModel& rack, Watts node_power);

/// Gives each device its rack and its position. Racks follow the order of the nodes, row by row and back again, and a
/// switch stands among the nodes that it serves. Throws InputError for a rack table that does not match.
[[nodiscard]] std::vector<Rack> fill_racks(const Cluster& cluster, const HallDesign& hall, Watts node_power,
                                           Equipment& equipment);

}  // namespace racktwin::topology
