#pragma once

#include <vector>

#include "gui/data/fabric/fabric_loads.hpp"

namespace racktwin::gui {

struct NodeRange {
  int first = 0;
  int count = 0;

  bool operator==(const NodeRange&) const = default;
};

/// Some nodes and the switches above them, collapsed into as many boxes as fit.
struct FabricScene {
  struct Box {
    int row = 0;
    int nic = -1;  // Of a port, which stands on its node.
    std::vector<int> devices;
    double left = 0;  // As shares of the width.
    double right = 0;
    int load = -1;  // The hottest on any of its cables.
  };
  /// The cables between two boxes.
  struct Bundle {
    int lower = 0;
    int upper = 0;
    int cables = 0;
    int dead = 0;
    double gigabits = 0;
    int load = -1;
    int first_live = -1;  // A cable.
  };

  std::vector<Box> boxes;
  std::vector<Bundle> bundles;  // The hottest last.
  std::vector<int> shown;       // Devices, by row.
  std::vector<int> group;       // Devices in a box, by row.
  int other_hosts = 0;          // Among those shown in the first row.
  bool has_ports = false;
};

/// `characters` is the width, in digits of the boxes' labels.
[[nodiscard]] FabricScene scene_of(const Wiring& wiring, const FabricLoads::Period& period, NodeRange nodes,
                                   double characters);

/// From the first to the last node that reaches one of `devices` by going up.
[[nodiscard]] NodeRange nodes_under(const Wiring& wiring, const std::vector<int>& devices);

}  // namespace racktwin::gui
