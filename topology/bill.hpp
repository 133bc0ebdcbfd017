#pragma once

#include <string>
#include <vector>

#include "topology/cluster.hpp"

namespace racktwin::topology {

struct BillLine {
  std::string network;  // compute, storage or management.
  std::string item;
  int count = 0;
  Watts power;
  Dollars price;
};

/// What to order for the networks.
struct Bill {
  std::vector<BillLine> lines;
  int cables = 0;  // Of the compute fabric.
  int optics = 0;
  int node_racks = 0;
  int switch_racks = 0;
  Watts power;
  Watts optics_power;  // The part of `power` that is in optics.
  Dollars price;
  Kilograms embodied;
};

/// The storage network is a non-blocking tree of the compute fabric's switches. The management network gives each
/// node and switch one copper port.
[[nodiscard]] Bill bill_of_materials(const Cluster& cluster);

}  // namespace racktwin::topology
