#pragma once

#include <algorithm>
#include <string>

#include "sim/network/network.hpp"

namespace racktwin::sim {

/// How one collective runs, and what it takes when nothing else of its job is on the fabric.
struct Plan {
  int communicator = 0;
  Algorithm algorithm = Algorithm::ring;
  Protocol protocol = Protocol::simple;
  Pattern pattern = Pattern::ring;
  Bytes pattern_bytes;  // Zero where nothing crosses the fabric.
  Seconds latency;      // Launch, hops and filling the pipeline.
  Seconds local;        // The data's time inside a domain, which runs beside its time on the fabric.
  Seconds fabric;
  double link_time = 1;  // How long its bytes hold a link, against the link's rate. A calibration can change it.

  [[nodiscard]] Seconds time() const { return latency + std::max(local, fabric); }
  [[nodiscard]] bool crosses_fabric() const { return pattern_bytes > Bytes{}; }
};

/// As NCCL's tuner does: estimates every algorithm and protocol that can run, and takes the fastest.
[[nodiscard]] Plan plan_collective(const workloads::Exchange& exchange, int communicator, Network& network);

/// What nccl-tests multiplies the algorithm bandwidth by.
[[nodiscard]] double bus_factor(workloads::Collective op, int ranks);

}  // namespace racktwin::sim
