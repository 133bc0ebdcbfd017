#pragma once

#include "workloads/training/training.hpp"

namespace racktwin::workloads {

/// One optimizer step in steady state, with a program for each pipeline stage. `training` must have no conflicts.
[[nodiscard]] StepGraph lower_step(const Training& training);
/// Into a graph that has its programs and their communicators already.
[[nodiscard]] StepGraph lower_step(const Training& training, StepGraph stages);

}  // namespace racktwin::workloads
