#pragma once

#include <vector>

#include "core/text.hpp"
#include "gui/data/results/operations.hpp"

namespace racktwin::gui {

/// Those that waited longest, under a header.
[[nodiscard]] std::vector<core::Names> table_of_jobs(const Operations& operations);
[[nodiscard]] std::vector<core::Names> table_of_tenants(const Operations& operations);

}  // namespace racktwin::gui
