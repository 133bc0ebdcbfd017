#pragma once

#include <vector>

#include "sim/step/pace.hpp"
#include "sim/step/prices.hpp"

namespace racktwin::plan {

/// The longest path through a training step's graph, with each transfer alone on its links. Each program keeps its
/// `pace`.
///
/// Collectives slow the kernels beside them as they do on the engine. The path is still a floor: they start when a
/// block or another of them ends, so they cover a block from its start, and a block's end never comes sooner for a
/// later start or a longer collective.
[[nodiscard]] Seconds longest_path(const sim::StepSetup& setup, const sim::Prices& prices,
                                   const std::vector<sim::Lockstep>& paces);

}  // namespace racktwin::plan
