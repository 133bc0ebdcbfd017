#pragma once

#include <vector>

#include "power/gpu_power.hpp"
#include "sim/scenario/scenario.hpp"

namespace racktwin::sim {

/// For a job of so many GPUs. It waits for a repair only if the pool has no other node.
[[nodiscard]] NodeOutages outages_in(const Scenario& pool, int gpus);

/// One step of a job on the GPUs of `placement`, with each GPU under `cap`.
[[nodiscard]] StepOutcome simulate_job_step(const Scenario& scenario, const Job& job, const std::vector<int>& placement,
                                            Watts cap, const Background& background = {}, bool keep_timeline = false);

/// The same with the job alone on the cluster, under the scenario's own cap.
[[nodiscard]] StepOutcome simulate_alone(const Scenario& scenario, const Job& job);

[[nodiscard]] power::Duty duty_of(const StepOutcome& step);

}  // namespace racktwin::sim
