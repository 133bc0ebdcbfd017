#pragma once

#include <optional>
#include <string>
#include <vector>

#include "topology/shapes/fabric_design.hpp"

namespace racktwin::topology {

struct RackModel {
  int units = 48;
  Kilograms load{1600};
  std::optional<Watts> feed;
  Watts air_limit{30'000};
  Metres width{0.6};
  Metres depth{1.2};
  Dollars price;
  Dollars pdu_price;
};

/// What a cable can be made of. Its price and power are in units of the optics of the switch at its end.
struct Medium {
  std::string name;
  Bandwidth up_to;
  Metres reach;
  bool is_optical = false;
  double price = 0;
  double power = 0;
};

struct Appliance {
  int rack_units = 1;
  Watts power;
  Dollars price;
};

/// The largest parts of the power chain and of the cooling loops.
struct PlantUnits {
  Watts busway{1e6};
  Watts ups{2e6};
  int blocks_a_reserve = 4;
  Watts coolant_unit{600'000};
  PowerPrice coolant_unit_price;
  PowerPrice battery_price;
};

struct HallDesign {
  std::string name = "custom";
  RackModel rack;
  int racks_a_row = 24;
  int rows_a_hall = 20;
  Metres aisle{1.8};
  Metres tray{4};
  core::Path rack_table;
  std::vector<Medium> media;
  Dollars fibre_price;
  SwitchModel storage_switch;
  SwitchModel in_band_switch;
  SwitchModel management_switch;
  Appliance head_node;
  Appliance fabric_manager;
  PlantUnits plant;
};

void declare(core::Settings& settings, RackModel& rack);
void declare(core::Settings& settings, Medium& medium);
void declare(core::Settings& settings, Appliance& appliance);
void declare(core::Settings& settings, PlantUnits& plant);
void declare(core::Settings& settings, HallDesign& hall);

}  // namespace racktwin::topology
