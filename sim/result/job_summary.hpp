#pragma once

#include <vector>

#include "core/json.hpp"
#include "sim/campaign/campaign.hpp"
#include "sim/figures/totals.hpp"
#include "sim/work/notes.hpp"

namespace racktwin::sim {

/// Notes where the job does not fit or lies outside what was validated.
[[nodiscard]] core::Json summarise_job(const Scenario& scenario, const Job& job, const JobRecord& record, Notes& notes);

/// Adds each job's part of the run's energy, carbon and cost, and what they come to for its kind of work.
/// `pools` are the totals of each.
void add_job_footprints(const Scenario& whole, const Campaign& run, const std::vector<Totals>& pools, core::Json& jobs);

}  // namespace racktwin::sim
