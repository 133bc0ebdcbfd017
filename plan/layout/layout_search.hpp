#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "plan/layout/layout_space.hpp"
#include "sim/scenario/scenario.hpp"

namespace racktwin::plan {

struct RankedLayout {
  Layout layout;
  Bytes peak_memory;
  std::shared_ptr<const sim::StepOutcome> step;
  std::vector<int> gpus;  // By rank, for that step.
};

struct LayoutRanking {
  std::vector<RankedLayout> layouts;  // Fastest first. All leave room for the error in memory.
  int evaluated = 0;
  int simulated = 0;
  /// Where none fits: the one that comes closest, without a step.
  std::optional<RankedLayout> smallest;
};

/// The `count` fastest layouts of a transformer's training, alone on the cluster, exactly as simulating all of them
/// would give them. Tensor groups wider than an NVLink domain are tried only if nothing else fits, and ZeRO 2 under a
/// pipeline only where ZeRO 1 does not.
[[nodiscard]] LayoutRanking search_layouts(const sim::Scenario& whole, sim::Job job, const LayoutChoices& choices,
                                           int count);

/// Why a search found nothing, and what to change.
[[nodiscard]] std::string explain_no_layout(const sim::Scenario& scenario, const sim::Job& job,
                                            const LayoutRanking& ranking);

}  // namespace racktwin::plan
