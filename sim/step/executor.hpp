#pragma once

#include "sim/step/prices.hpp"

namespace racktwin::sim {

/// Runs the whole graph once. Bubbles and overlap come from the order of events alone.
[[nodiscard]] StepOutcome execute(const StepSetup& setup, const Prices& prices);

}  // namespace racktwin::sim
