#pragma once

#include <string>
#include <vector>

#include "sim/scenario/scenario.hpp"

namespace racktwin::sim {

/// What nccl-tests would be asked to run.
struct CollectiveTest {
  workloads::Collective op = workloads::Collective::all_reduce;
  int gpus = 1;
  Placement placement;
  int groups = 1;        // That run at once, each of an equal part of the GPUs.
  bool strided = false;  // Rank r is in group r mod `groups`; otherwise groups are runs of ranks.
  std::vector<Bytes> sizes;
};

struct CollectiveRow {
  Bytes size;
  Seconds time;
  Bandwidth algorithm_bandwidth;
  Bandwidth bus_bandwidth;
  Algorithm algorithm = Algorithm::ring;
  Protocol protocol = Protocol::simple;
  std::string limit;  // "latency", "NVLink", or the limiting link.
};

/// How each size would run, without simulating it. A lone collective takes just its plan's time.
[[nodiscard]] std::vector<Plan> plan_collective_test(const Scenario& scenario, const CollectiveTest& test,
                                                     GroupShape& shape);

/// Throws ValueError for GPUs that the cluster cannot supply.
[[nodiscard]] std::vector<CollectiveRow> run_collective_test(const Scenario& scenario, const CollectiveTest& test);

}  // namespace racktwin::sim
