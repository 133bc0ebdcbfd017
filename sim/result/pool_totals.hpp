#pragma once

#include <vector>

#include "core/json.hpp"

namespace racktwin::sim {

/// Puts the pools' summaries, the main one first, under `pools`, and their totals in place of the main one's cluster,
/// energy, carbon and cost. The peak is the sum of their peaks.
void add_up_pools(const std::vector<core::Json>& pools, core::Json& summary);

}  // namespace racktwin::sim
