#pragma once

#include <string>
#include <vector>

#include "core/json.hpp"

namespace racktwin::plan {

/// A plan's front, or its stages, in words and rounded figures, with a header. It has at most `most` rows below that.
[[nodiscard]] std::vector<std::vector<std::string>> plan_table(const core::Json& plan, std::size_t most);

}  // namespace racktwin::plan
