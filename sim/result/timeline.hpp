#pragma once

#include <string>

#include "sim/campaign/job_record.hpp"

namespace racktwin::sim {

/// One step of each job in Chrome's trace-event format, which Perfetto opens: a process for each pipeline stage or
/// recorded rank, and a thread for each of its streams.
[[nodiscard]] std::string perfetto_timeline(const Scenario& scenario, const std::vector<JobRecord>& records);

}  // namespace racktwin::sim
