#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "core/json.hpp"
#include "plan/capacity/risk.hpp"
#include "sim/scenario/scenario.hpp"
#include "topology/hardware/node.hpp"

namespace racktwin::plan {

/// What the trial of a job leaves for the plan, whatever its kind.
struct TrialResult {
  core::Node job;  // As it was run.
  std::string layout;
  int gpus = 0;
  int held = 0;           // With those of its last node, or of its last NVLink domain, that it leaves unused.
  double draw_share = 1;  // Its GPUs' draw above idle, over that of a job of unknown content.
  ErrorBand band;
  core::Json assumptions;  // These two are its run's.
  core::Json warnings;
};

/// The nodes that a job of so many GPUs keeps from others.
[[nodiscard]] int nodes_held(const topology::Node& node, int gpus);

/// `trial` is a scenario with one job, and `summary` its run's.
[[nodiscard]] TrialResult result_of_trial(const core::Node& trial, const sim::Scenario& scenario,
                                          const core::Json& summary);

}  // namespace racktwin::plan
