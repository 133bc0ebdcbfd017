#pragma once

#include <nlohmann/json.hpp>

#include "core/files/file.hpp"
#include "core/json.hpp"
#include "core/settings/document.hpp"
#include "plan/capacity/decision.hpp"
#include "plan/processes/workers.hpp"

namespace racktwin::plan {

/// What `plan --json` prints, and the files of the plan's folder other than its report.
struct PlanResult {
  core::Json summary;
  core::Files files;
};

/// Simulates each design of the space once, and chooses among them.
[[nodiscard]] PlanResult plan_choices(const Space& space, const Goals& goals, int workers, const Progress& progress);

/// Throws an InputError if no row is valid.
[[nodiscard]] PlanResult write_plan(const Space& space, const Goals& goals, std::vector<Row> rows, Decision decision);

}  // namespace racktwin::plan
