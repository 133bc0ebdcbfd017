#pragma once

#include <vector>

#include "topology/hall/equipment.hpp"
#include "topology/hall/rack_table.hpp"

namespace racktwin::topology {

/// By device, its entry in the table or null. Names match whatever their case and domain. Where no node's name is in
/// the table, its GPU or compute servers are the nodes in their natural order, and lend them their names.
/// A node without an entry is an InputError.
[[nodiscard]] std::vector<const ListedDevice*> match_devices(const RackTable& table, int nodes,
                                                             std::vector<Device>& devices);

}  // namespace racktwin::topology
