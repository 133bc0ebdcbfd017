#pragma once

#include <string>

#include "workloads/jobs/sacct.hpp"

namespace racktwin::workloads {

/// The jobs of `sacct --json`, from Slurm 21.08 on, as the table that its parsable output would be.
void read_sacct_json(const std::string& text, const std::string& file, const TakeJobs& take);

}  // namespace racktwin::workloads
