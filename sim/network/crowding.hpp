#pragma once

#include "topology/routing/links.hpp"
#include "topology/shapes/fabric_design.hpp"

namespace racktwin::sim {

/// The median of the fullest of so many bins, when each gets a Poisson number of balls with this mean. It is linear
/// between whole numbers.
[[nodiscard]] double fullest_bin(double mean, double bins);

/// How many times as long a link takes as its load alone would say, with so many `flows` on it. `cables_in_use` are
/// all those between switches that the same pattern loads, since it waits for the worst of them.
[[nodiscard]] double crowding_on(const topology::Link& link, int flows, int cables_in_use,
                                 const topology::FabricDesign& design);

}  // namespace racktwin::sim
