#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/scenario/scenario.hpp"

/// Puts a pool into its hall.
namespace racktwin::sim {

/// Lowers the nodes in a rack to what its height, load and feed allow. Nodes that NVLink joins stay together. Returns
/// what a user should know of that.
std::optional<std::string> thin_racks(Scenario& pool);

/// Needs its spares. Throws InputError or ValueError.
[[nodiscard]] topology::Floor floor_of(const Scenario& pool);

/// What is past a rack's height, load or feed.
[[nodiscard]] std::vector<std::string> overfull_racks(const Scenario& pool);

/// Turns `facility.outages` into faults. Returns those outages that redundancy hides. Throws InputError.
std::vector<std::string> schedule_outages(Scenario& pool);

}  // namespace racktwin::sim
