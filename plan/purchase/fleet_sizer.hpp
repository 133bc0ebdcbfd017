#pragma once

#include <optional>

#include "plan/purchase/trial_result.hpp"
#include "plan/purchase/wanted.hpp"
#include "workloads/jobs/draws.hpp"

namespace racktwin::plan {

/// The workers of a serving job that are worth a trial on one kind of node, each as its keys of the job. They fill a
/// slice of `slice_gpus`.
struct WorkerShortlist {
  int slice_gpus = 0;
  std::vector<std::string> keys;
};

[[nodiscard]] WorkerShortlist shortlist_workers(const core::Node& document, const Wanted& wanted, const Goals& goals);

/// A serving job with the GPUs that keep its limits at the day's peak.
struct SizedFleet : TrialResult {
  double needed_gpus = 0;  // Before they are rounded up to whole workers.
  workloads::DailyCycle daily{0};
  Frequency rate;          // The mean.
  double tokens = 0;       // Of answers, in a year.
  core::Json percentiles;  // The 99th, at the peak.
};

/// Nothing if none of the workers keeps the limits.
[[nodiscard]] std::optional<SizedFleet> size_fleet(const core::Node& document, const Wanted& wanted,
                                                   const WorkerShortlist& shortlist);

}  // namespace racktwin::plan
