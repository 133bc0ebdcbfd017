#pragma once

#include <vector>

#include "sim/scenario/scenario.hpp"

namespace racktwin::sim {

/// The scenario of one entry of `pools`: its own cluster and fabric, and the main one's other sections where it has
/// none. `written` is left resolved.
[[nodiscard]] Scenario resolve_pool(const core::Node& main, bool has_default_plant, const PoolSection& section,
                                    core::Node& written);

/// Sets how fast work of known length runs in each pool.
void set_speeds(Scenario& scenario);

/// Completes a job, as it was read, in every pool. Returns what keeps it from running in its home.
[[nodiscard]] std::vector<core::Conflict> complete_in_pools(Scenario& scenario, int index, core::Node& written);

/// Replaces each federated job by one job at each of its sites.
void spread_federated_jobs(Scenario& scenario);

/// Binds each job that needs GPUs in a second pool to its own, and adds a job that holds those. Throws InputError.
void add_annexes(Scenario& scenario);

}  // namespace racktwin::sim
