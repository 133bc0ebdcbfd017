#pragma once

#include <string>

#include "plan/batch/sweep.hpp"

namespace racktwin::plan {

/// Submits the unfinished points as job arrays, follows them, and submits again what was lost. The program, the
/// sweep's folder and its inputs must be on a file system that the nodes share.
[[nodiscard]] SweepOutcome run_on_slurm(const Space& space, const SweepSetup& setup);

/// What one array task does: the points on line `task` of the folder's task list.
void run_slurm_task(const std::string& folder, int task);

/// One word for a POSIX shell, whatever it holds.
[[nodiscard]] std::string shell_quoted(const std::string& text);

}  // namespace racktwin::plan
