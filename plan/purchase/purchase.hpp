#pragma once

#include "plan/capacity/planner.hpp"

namespace racktwin::plan {

/// What to buy for a standing demand over a horizon. `block` is the `plan` section that the goals were read from.
[[nodiscard]] PlanResult plan_purchase(core::Node document, const core::Node& block, Goals goals, int workers,
                                       const Progress& progress);

}  // namespace racktwin::plan
