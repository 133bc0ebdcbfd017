#pragma once

#include <functional>
#include <string>
#include <vector>

#include "plan/batch/results_table.hpp"
#include "plan/capacity/goals.hpp"
#include "plan/processes/workers.hpp"

namespace racktwin::plan {

/// Simulates every design of the space. Those that differ only in their facility or economics share one layout search
/// and one step. Each row also has the `plan.` figures that limits and objectives read.
[[nodiscard]] std::vector<Row> evaluate_designs(const Space& space, const Goals& goals, int workers,
                                                const Progress& progress);

/// A point's scenario as a user would write it, with absolute paths and with the layouts that its row records.
[[nodiscard]] core::Node runnable_design(const Space& space, int point,
                                         const std::function<std::string(const std::string& column)>& cell);

}  // namespace racktwin::plan
