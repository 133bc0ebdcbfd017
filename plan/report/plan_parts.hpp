#pragma once

#include "core/json.hpp"
#include "plan/report/page.hpp"

namespace racktwin::plan {

/// Parts of the pages of several kinds of plan.

[[nodiscard]] Html limits_table(const core::Json& plan);

/// A column for each year, without the lines that are always zero.
[[nodiscard]] std::vector<std::vector<std::string>> cash_flow_rows(const core::Json& flow);

}  // namespace racktwin::plan
