#pragma once

#include "plan/capacity/planner.hpp"

namespace racktwin::plan {

/// `document` is a scenario with a `plan` block, which asks for a choice among designs, for growth or for a purchase.
[[nodiscard]] PlanResult make_plan(core::Node document, int workers, const Progress& progress);

}  // namespace racktwin::plan
