#pragma once

#include <string>
#include <vector>

#include "sim/scenario/scenario.hpp"

namespace racktwin::sim {

/// What is wrong with the scheduler, failures, storage, pools and the jobs' terms. Keys are from the top.
[[nodiscard]] std::vector<core::Conflict> operations_conflicts(const Scenario& scenario);

/// Reads the job log into the scheduler's rules, without the jobs that could never start. Returns what it assumed.
std::vector<std::string> load_job_log(Scenario& scenario);

void load_fault_trace(Failures& failures);

}  // namespace racktwin::sim
