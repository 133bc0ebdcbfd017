#pragma once

#include <vector>

#include "sim/kinds/serving/deployment_run.hpp"
#include "sim/work/venue.hpp"
#include "workloads/serving/serving.hpp"
#include "workloads/training/training.hpp"

namespace racktwin::sim {

/// A whole serving run as one step, from the first request's arrival to the last one's answer. Its `detail` is a
/// Served. Time in which a GPU has no request counts as input stall.
[[nodiscard]] StepOutcome serve(const workloads::Training& job, const workloads::Serving& serving, const Venue& venue,
                                const std::vector<int>& placement);

struct Seat {
  const Venue& venue;
  const std::vector<int>& placement;
};

/// The same with the prefill workers in a pool of their own.
[[nodiscard]] ServingSteps serve_across_pools(const workloads::Training& job, const workloads::Serving& serving,
                                              const Seat& answers, const Seat& prompts);

}  // namespace racktwin::sim
