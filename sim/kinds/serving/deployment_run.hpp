#pragma once

#include <optional>

#include "sim/kinds/serving/standing_load.hpp"
#include "sim/step/step.hpp"
#include "sim/work/venue.hpp"
#include "workloads/serving/inference.hpp"

namespace racktwin::sim {

/// Workers of one layout, and where they run.
struct Stationed {
  const workloads::Inference& model;
  const StepSetup& setup;
  int program = 0;  // Theirs in the setup's graph.
  NodeOutages outages;
};

struct Stations {
  Stationed answering;
  std::optional<Stationed> prefill;

  [[nodiscard]] bool are_apart() const { return prefill && &prefill->setup != &answering.setup; }
};

/// A serving run as one step of each pool that it uses. The first one's `detail` is a Served.
struct ServingSteps {
  StepOutcome own;
  StepOutcome annex;  // Of prefill workers in another pool.
};

/// Simulates every request, or with `standing` those of its sample.
[[nodiscard]] ServingSteps run_deployment(const workloads::Serving& serving, const Stations& stations,
                                          const StandingLoad* standing = nullptr);

}  // namespace racktwin::sim
