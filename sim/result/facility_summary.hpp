#pragma once

#include "core/json.hpp"
#include "sim/campaign/campaign.hpp"

namespace racktwin::sim {

/// The summary's `energy`, `carbon` and `cost`.
[[nodiscard]] core::Json summarise_facility(const Scenario& scenario, const Campaign& campaign);

/// Limits that were reached, and how the series were stretched over the run.
[[nodiscard]] std::vector<std::string> facility_warnings(const Scenario& scenario, const Campaign& campaign);

}  // namespace racktwin::sim
