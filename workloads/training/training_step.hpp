#pragma once

#include <array>

#include "workloads/training/optimizer.hpp"
#include "workloads/training/training.hpp"

namespace racktwin::workloads {

/// Beside the compute stream. The first has the collectives of data parallelism.
enum TrainingStream { data_stream = 1, forward_sends, backward_sends, loader_stream, pull_stream, training_streams };

/// The collectives that fetch these weights whole, and those that sum their gradients within a group of shards. One of
/// no size is not needed.
[[nodiscard]] std::array<Exchange, 2> gathers_of(const Training& training, const StageWeights& weights);
[[nodiscard]] std::array<Exchange, 2> reductions_of(const Training& training, const StageWeights& weights);

/// A backward pass together with its weights' gradients, under a schedule that also has them apart. Empty under others.
[[nodiscard]] Block whole_backward(const Unit& unit, const Recipe& job);

/// One optimizer step in steady state, with a program for each pipeline stage. `training` must have no conflicts.
[[nodiscard]] StepGraph lower_step(const Training& training);
/// Into a graph that has its programs and their communicators already.
[[nodiscard]] StepGraph lower_step(const Training& training, StepGraph stages);

}  // namespace racktwin::workloads
