#pragma once

#include <string>
#include <vector>

#include "sim/scenario/scenario.hpp"

namespace racktwin::sim {

struct Sensitivity {
  std::string doubled;
  Seconds step_time;
  double speedup = 1;
};

/// The job's step alone on the cluster, simulated again with twice the NIC bandwidth, NVLink bandwidth, memory
/// bandwidth and FLOP/s in turn.
[[nodiscard]] std::vector<Sensitivity> sensitivity(const Scenario& scenario, const Job& job);

}  // namespace racktwin::sim
