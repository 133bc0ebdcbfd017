#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "cli/terminal.hpp"
#include "core/json.hpp"
#include "core/spoken.hpp"

namespace racktwin::cli {

// Reading a summary's figures for the terminal.

using Lines = std::vector<Cells>;

[[nodiscard]] inline double number(const core::Json& section, const char* key) { return section.at(key).get<double>(); }
[[nodiscard]] inline std::string text(const core::Json& section, const char* key) {
  return section.at(key).get<std::string>();
}

template <class Q>
[[nodiscard]] std::string said(const core::Json& section, const char* key, Q unit = Q(1)) {
  return core::spoken(number(section, key) * unit);
}

}  // namespace racktwin::cli
