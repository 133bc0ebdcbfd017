#pragma once

#include <nlohmann/json.hpp>

#include "core/files/file.hpp"
#include "core/json.hpp"
#include "core/settings/document.hpp"
#include "plan/processes/workers.hpp"

namespace racktwin::plan {

/// What `plan --json` prints, and the files of the plan's folder other than its report.
struct PlanResult {
  core::Json summary;
  core::Files files;
};

/// `document` is a scenario with a `plan` block.
[[nodiscard]] PlanResult make_plan(core::Node document, int workers, const Progress& progress);

}  // namespace racktwin::plan
