#pragma once

#include <string>

#include "core/json.hpp"

namespace racktwin::cli {

/// One job of a summary, for the terminal.
[[nodiscard]] std::string job_text(const core::Json& job);

}  // namespace racktwin::cli
