#pragma once

#include "core/json.hpp"
#include "plan/purchase/valuation.hpp"

namespace racktwin::plan {

/// A design's money and use, year by year: its cash flow and present value, renting in its place, and its levelised
/// costs. Each of the `services` has its `mean_gpus`, `growth` and `tokens` of the first year, and gets a cost.
[[nodiscard]] core::Json appraise(const Valuation& valuation, core::Json services);

}  // namespace racktwin::plan
