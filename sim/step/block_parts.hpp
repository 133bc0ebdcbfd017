#pragma once

#include <vector>

#include "sim/step/prices.hpp"

namespace racktwin::sim {

/// Each program's blocks that are more than one kernel, opened up.
[[nodiscard]] std::vector<OpenBlock> open_blocks(const StepSetup& setup, const Prices& prices);

}  // namespace racktwin::sim
