#pragma once

#include <vector>

#include "workloads/training/training.hpp"

namespace racktwin::workloads {

/// What keeps this layout from running, each with values that would work. Keys are relative to the job.
[[nodiscard]] std::vector<core::Conflict> conflicts(const Training& training);

/// Those among them that the model's split alone causes, whatever the batch.
[[nodiscard]] std::vector<core::Conflict> split_conflicts(const Training& training);

/// Those of its batch, sharding and schedule, under a split that divides the GPUs. A teacher's are in neither.
[[nodiscard]] std::vector<core::Conflict> batch_conflicts(const Training& training);

[[nodiscard]] std::vector<int> divisors(int number);

}  // namespace racktwin::workloads
