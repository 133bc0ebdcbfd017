#pragma once

#include "core/json.hpp"
#include "sim/campaign/campaign.hpp"

namespace racktwin::sim {

/// Adds to `warnings` where the job does not fit or lies outside what was validated.
[[nodiscard]] core::Json summarise_job(const Scenario& scenario, const Job& job, const JobRecord& record,
                                       std::vector<std::string>& warnings);

}  // namespace racktwin::sim
