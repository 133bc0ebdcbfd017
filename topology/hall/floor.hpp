#pragma once

#include <string>
#include <vector>

#include "topology/hall/racks.hpp"

namespace racktwin::topology {

struct BillLine {
  std::string network;  // Or what else it belongs to.
  std::string item;
  int count = 0;
  Watts power;
  Dollars price;
};

/// What to order for the networks and their servers.
struct Bill {
  std::vector<BillLine> lines;
  int cables = 0;  // Of the compute fabric,
  int optics = 0;  // and their optical ends.
  int node_racks = 0;
  int switch_racks = 0;  // With those of servers. Spare nodes have further ones.
  Watts power;
  Watts optics_power;  // The part of `power` that is in cables' ends.
  Dollars price;
  Kilograms embodied;
};

/// Equal cables.
struct CableRun {
  std::string network;
  std::string medium;
  Metres length;
  int count = 0;
};

/// Where everything of one pool stands, and what joins it.
struct Floor {
  Equipment equipment;
  std::vector<Rack> racks;
  std::vector<CableRun> cables;
  Bill bill;
  SquareMetres area;  // The racks with their aisles.
};

[[nodiscard]] Floor lay_out_floor(const Cluster& cluster, const HallDesign& hall, Watts node_power,
                                  Equipment equipment);

/// A cable from stock.
struct Cable {
  Metres length;
  int medium = 0;  // Among the hall's.
};

/// Neighbouring racks are joined through their sides, and others by the trays, which run along and across the rows.
[[nodiscard]] Cable cable_between(const Rack& one, const Rack& other, Bandwidth rate, const HallDesign& hall);

}  // namespace racktwin::topology
