#pragma once

#include "plan/batch/results_table.hpp"
#include "plan/capacity/goals.hpp"
#include "plan/compare/work.hpp"
#include "sim/campaign/step_cache.hpp"
#include "sim/scenario/scenario.hpp"

namespace racktwin::plan {

/// One design's row, with the `plan.` figures that limits and objectives read.
/// Where faults are drawn, every design meets the same set of draws whatever the scenario's seed, and its figures are
/// those of the median one. `scenario` is left with that draw's `failures.seed`.
[[nodiscard]] Row run_design(sim::Scenario& scenario, const Goals& goals, sim::StepCache& steps);

/// Of all its pools.
[[nodiscard]] SquareMetres floor_area(const sim::Scenario& scenario);

void add_hidden_cells(const Work& work, const core::Json& assumptions, Row& row);

/// From the hidden cells of such a row.
[[nodiscard]] Work work_in(const Row& row);
[[nodiscard]] core::Json assumptions_in(const Row& row);

}  // namespace racktwin::plan
