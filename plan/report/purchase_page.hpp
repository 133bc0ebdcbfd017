#pragma once

#include "core/json.hpp"
#include "plan/report/page.hpp"

namespace racktwin::plan {

/// The body of a purchase's report, from what `plan --json` prints.
[[nodiscard]] Html purchase_page(const core::Json& plan);

}  // namespace racktwin::plan
