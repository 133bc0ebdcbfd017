#include "topology/hall/hall_design.hpp"

#include "core/settings/catalog.hpp"

namespace racktwin::topology {

void declare(core::Settings& settings, RackModel& rack) {
  settings.add("units", rack.units, "Its height.").within(10, 100);
  settings.add("load", rack.load, "The weight that it and the floor bear.").within(100, 1e5);
  settings.add("feed", rack.feed, "The most that one can draw.").within(1000, 1e8).by_default("what it needs");
  settings.add("air_limit", rack.air_limit, "The most in a rack of switches or servers.").within(1000, 1e8);
  settings.add("width", rack.width, "Along the row.").within(0.1, 10);
  settings.add("depth", rack.depth, "Across it.").within(0.1, 10);
  settings.add("price", rack.price, "Empty.");
  settings.add("pdu_price", rack.pdu_price, "One of the two power distribution units in a rack.");
}

void declare(core::Settings& settings, Medium& medium) {
  settings.add("name", medium.name, "Shown in the bill.").required();
  settings.add("up_to", medium.up_to, "The highest rate that it carries,").required();
  settings.add("reach", medium.reach, "and how far.").required();
  settings.add("is_optical", medium.is_optical, "Whether each end has a module of its own.");
  settings.add("price", medium.price, "Of each end, over the switch's optic_price.").within(0, 100);
  settings.add("power", medium.power, "Likewise, over its optic_power.").within(0, 100);
}

void declare(core::Settings& settings, Appliance& appliance) {
  settings.add("rack_units", appliance.rack_units, "Its height.").within(1, 10);
  settings.add("power", appliance.power, "Typical draw.");
  settings.add("price", appliance.price, "Of one.");
}

void declare(core::Settings& settings, PlantUnits& plant) {
  settings.add("busway", plant.busway, "The largest one. A heavier row has several.").within(1e4, 1e9);
  settings.add("ups", plant.ups, "The largest block, which has a UPS, a transformer and a generator.").within(1e4, 1e9);
  settings.add("blocks_a_reserve", plant.blocks_a_reserve, "At N+1, the blocks that share a reserve one.")
      .within(1, 100);
  settings.add("coolant_unit", plant.coolant_unit, "The heat that the largest one moves.").within(1e4, 1e9);
  settings.add("coolant_unit_price", plant.coolant_unit_price, "For each kW of that.");
  settings.add("battery_price", plant.battery_price, "Of batteries that smooth a job's swing, for each kW of it.");
}

void declare(core::Settings& settings, HallDesign& hall) {
  settings.typical = [](const core::Node&) { return core::catalog::expanded("halls", "typical"); };
  settings.add("name", hall.name, "Shown in results.");
  settings.add("rack", hall.rack, "Each of them.");
  settings.add("racks_a_row", hall.racks_a_row, "At most.").within(1, 1000);
  settings.add("rows_a_hall", hall.rows_a_hall, "Further halls stand beside the first.").within(1, 1000);
  settings.add("aisle", hall.aisle, "Between rows, and at their ends.").within(0.5, 100);
  settings.add("tray", hall.tray, "What the way up to the trays and down again adds to a cable, with its slack.")
      .within(0, 100);
  settings.add("rack_table", hall.rack_table,
               "Where an existing site's devices stand: a table of names and racks, such as NetBox exports.");
  settings.add("media", hall.media, "A cable is of the first that carries its rate far enough, or else of the last.");
  settings.add("fibre_price", hall.fibre_price, "For each metre of an optical cable.");
  settings.add("storage_switch", hall.storage_switch, "Of the network between nodes and storage servers.")
      .from_catalog("switches");
  settings.add("in_band_switch", hall.in_band_switch, "Of the network for logins, images and the scheduler.")
      .from_catalog("switches");
  settings.add("management_switch", hall.management_switch, "Of the network between management ports.")
      .from_catalog("switches");
  settings.add("head_node", hall.head_node, "A server for logins, provisioning or the scheduler.");
  settings.add("fabric_manager", hall.fabric_manager, "One of a pair, where the technology needs them.");
  settings.add("plant", hall.plant, "Sizes of the power chain's parts and of coolant units.");
}

}  // namespace racktwin::topology
