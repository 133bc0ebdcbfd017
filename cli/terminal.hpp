#pragma once

#include <string>
#include <vector>

namespace racktwin::cli {

using Cells = std::vector<std::string>;

/// Columns as wide as their content. `alignment` has an `l` or an `r` for each.
[[nodiscard]] std::string aligned(const std::vector<Cells>& rows, const std::string& alignment, int indent = 0);

/// These add colour only on a terminal, and never under NO_COLOR.
[[nodiscard]] std::string bold(const std::string& text);
[[nodiscard]] std::string alarming(const std::string& text);

[[nodiscard]] std::string bar(double share);

void print(const std::string& text);
void warn(const std::vector<std::string>& warnings);

}  // namespace racktwin::cli
