#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "sim/network/placement.hpp"
#include "sim/step/step.hpp"

namespace racktwin::sim {

/// What a node's fault does to work that carries on without it.
struct NodeOutages {
  Frequency rate;     // Of one node.
  Seconds detection;  // Until its work is given to others,
  Seconds length;     // and until it works again.
};

/// A pool, for a job that also uses another and so must know both.
struct Grounds {
  topology::Cluster cluster;
  Nccl collectives;
  topology::Gpu gpu;  // Under its cap.
  NodeOutages outages;
};

/// Where one job's graphs run.
struct Venue {
  const topology::Cluster& cluster;
  const Nccl& collectives;
  const Background& background;  // Other jobs' traffic.
  topology::Gpu gpu;             // Under its cap.
  Fidelity fidelity = Fidelity::folded;
  std::uint64_t seed = 0;
  bool keep_timeline = false;
  NodeOutages outages;

  /// `simulate` is the executor, or a run that prices its own passes.
  [[nodiscard]] StepOutcome run(const workloads::StepGraph& graph, const workloads::Software& software,
                                const std::vector<int>& placement,
                                const std::function<StepOutcome(const StepSetup&)>& simulate = simulate_step) const {
    Network network(cluster, collectives, graph.communicators, placement, background);
    network.run_by(software);
    return simulate({graph, network, gpu, software, fidelity, seed, keep_timeline});
  }
};

}  // namespace racktwin::sim
