#pragma once

#include <deque>

#include "plan/purchase/run_sizer.hpp"

namespace racktwin::plan {

/// How the jobs that end share the GPUs that serving leaves, in the first year.
struct Division {
  std::vector<const SizedRun*> runs;         // For each job.
  std::vector<std::vector<Seconds>> starts;  // Of those of its runs that have room.
  bool has_room_for_all = true;
  Seconds gpu_time;  // Of those runs.
};

[[nodiscard]] int runs_in_a_year(const Wanted& wanted);

/// Each job takes its thriftiest size if all then fit, and else as many GPUs as make them fit. Each has such a size.
[[nodiscard]] Division divide(std::deque<RunSizer>& jobs, int gpus);

}  // namespace racktwin::plan
