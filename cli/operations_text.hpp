#pragma once

#include <string>

#include "core/json.hpp"

namespace racktwin::cli {

/// The summary's `operations` and `pools` for a person; empty if it has neither.
[[nodiscard]] std::string operations_text(const core::Json& summary);

}  // namespace racktwin::cli
