#pragma once

#include <string>

#include "sim/campaign/campaign.hpp"

namespace racktwin::sim {

struct MetricsOptions {
  Seconds step{60};
  int gpus = 0;  // The first this many of each pool get series of their own. With none, one series is their mean.
};

/// A run's series as OpenMetrics text, with the GPUs' under the names of NVIDIA's DCGM exporter. Every series has the
/// label `simulated="true"`. The campaign must have kept its details.
[[nodiscard]] std::string open_metrics(const Scenario& scenario, const Campaign& campaign,
                                       const MetricsOptions& options);

}  // namespace racktwin::sim
