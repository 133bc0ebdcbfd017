#pragma once

#include <string>
#include <vector>

namespace racktwin {

/// The paths of a large input that is made up for a benchmark. It is written once, and removed at the exit.
[[nodiscard]] std::vector<std::string> made_input(const std::string& name);

}  // namespace racktwin
