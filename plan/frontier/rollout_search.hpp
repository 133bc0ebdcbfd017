#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/quantity.hpp"
#include "core/settings/document.hpp"
#include "plan/processes/workers.hpp"

namespace racktwin::plan {

struct RolloutSplit {
  std::optional<int> gpus;  // That only sample. Nothing where all take turns.
  int tensor = 1;           // Of the engines.
  int staleness = 0;
  Seconds step_time;
  double idle_share = 0;
};

struct RolloutRanking {
  std::string job;
  int gpus = 0;
  int considered = 0;
  std::vector<RolloutSplit> splits;  // Those that run and fit, the fastest first.
};

/// Shares a reinforcement-learning job's GPUs between the trainer, whose layout stays, and the engines. No split is
/// staler than the job allows.
[[nodiscard]] RolloutRanking search_rollout(const core::Node& document, int job, const Progress& progress);

}  // namespace racktwin::plan
