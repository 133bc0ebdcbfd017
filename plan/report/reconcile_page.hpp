#pragma once

#include <string>
#include <vector>

#include "core/json.hpp"

namespace racktwin::plan {

/// These take what `reconcile --json` prints.

/// Each measure's two means and its error, in words, with a header.
[[nodiscard]] std::vector<std::vector<std::string>> measures_table(const core::Json& reconciled);

/// The findings, and then what a fit gained.
[[nodiscard]] std::vector<std::string> reconciled_remarks(const core::Json& reconciled);

/// A result key whose ending says how a measure's figures are spoken.
[[nodiscard]] std::string key_of_unit(const std::string& unit);

[[nodiscard]] std::string reconcile_report(const core::Json& reconciled);

}  // namespace racktwin::plan
