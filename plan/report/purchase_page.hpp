#pragma once

#include "core/json.hpp"
#include "plan/report/page.hpp"

namespace racktwin::plan {

/// Its tables in words, each with a header.
[[nodiscard]] std::vector<std::vector<std::string>> runner_up_rows(const core::Json& others);
[[nodiscard]] std::vector<std::vector<std::string>> sensitivity_rows(core::Json inputs);
[[nodiscard]] std::vector<std::vector<std::string>> bill_rows(const core::Json& bill);

/// The body of a purchase's report, from what `plan --json` prints.
[[nodiscard]] Html purchase_page(const core::Json& plan);

}  // namespace racktwin::plan
