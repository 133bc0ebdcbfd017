#pragma once

#include "plan/capacity/decision.hpp"
#include "plan/purchase/candidates.hpp"

namespace racktwin::plan {

/// Why the best design of each other platform lost to the winner, the closest first.
[[nodiscard]] core::Json runners_up(const std::vector<Appraised>& designs, const std::vector<Row>& rows,
                                    const Goals& goals, std::optional<int> winner);

/// The answer in one sentence. `purchase` is the plan's section of that name, and `best` the first of its front.
[[nodiscard]] std::string purchase_verdict(const core::Json& best, const core::Json& purchase);

/// The sentences that follow it.
[[nodiscard]] core::Names purchase_reasons(const core::Json& best, const core::Json& purchase);

}  // namespace racktwin::plan
