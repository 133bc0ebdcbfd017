#pragma once

#include "workloads/training/training.hpp"

namespace racktwin::workloads {

[[nodiscard]] int group_size(const Training& training, Role role);
[[nodiscard]] std::vector<std::vector<int>> ranks_by_stage(const Training& training);

/// Adds a program for each pipeline stage, with its ranks and communicators and no operations yet.
void add_stages(const Training& training, StepGraph& graph);

}  // namespace racktwin::workloads
