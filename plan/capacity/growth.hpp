#pragma once

#include "plan/capacity/demand.hpp"
#include "plan/capacity/planner.hpp"

namespace racktwin::plan {

/// Stages of the scenario's cluster that keep ahead of the demand. Every stage is cabled as a part of the last, and is
/// set against renting the GPU time that it would serve.
[[nodiscard]] PlanResult plan_growth(core::Node document, const Demand& demand, const AccountTerms& terms);

}  // namespace racktwin::plan
