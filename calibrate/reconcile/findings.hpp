#pragma once

#include "calibrate/reconcile/measures.hpp"

namespace racktwin::calibrate {

struct Finding {
  std::string kind;   // slow-node, capped-gpu, dead-link or drift.
  std::string where;  // A host with any part, or a measure.
  Seconds since;      // In the run.
  std::string text;
};

/// What lastingly differs from its peers, from the scenario's cap, or from how it began.
[[nodiscard]] std::vector<Finding> find_faults(const sim::Scenario& scenario, const Telemetry& telemetry,
                                               const std::vector<PairedMeasure>& measures);

}  // namespace racktwin::calibrate
