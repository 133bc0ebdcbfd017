#pragma once

#include <optional>
#include <vector>

#include "sim/scenario/scenario.hpp"

namespace racktwin::plan {

/// A training's groups as strides, and not as lists of ranks. It holds where each NVLink domain has an equal run of the
/// ranks. Each kind of group gets the best shape that its worst one can have, and only its NICs bound its rate. Without
/// NVLink switches a group that does not nest in the runs is taken to cost nothing, so no time comes out too long.
class GroupSketch {
 public:
  GroupSketch(const sim::Scenario& scenario, const std::vector<int>& placement);

  /// All of a pipeline's depth that the groups within a stage depend on.
  enum class StageSize { unknown, small, fills_a_domain, spans_domains };
  [[nodiscard]] StageSize stage_size(const workloads::Training& training) const;

  /// Programs that share one communicator for each role, without operations.
  [[nodiscard]] workloads::StepGraph stages(const workloads::Training& training) const;
  /// Tells a network on that graph's communicators what they are like.
  void describe(const workloads::Training& training, sim::Network& network) const;
  /// The ranks that these roles bind together, if they form equal runs.
  [[nodiscard]] static std::optional<int> lockstep_size(const workloads::Training& training,
                                                        const std::vector<int>& roles);

 private:
  [[nodiscard]] bool nests(int ranks) const { return domain_ranks_ % ranks == 0 || ranks % domain_ranks_ == 0; }
  [[nodiscard]] bool holds_for(const workloads::Training& training) const;
  void describe_group(int role, int size, int stride, const workloads::Training& training, sim::Network& network) const;

  const sim::Scenario& scenario_;
  bool is_switched_ = false;
  int domain_ranks_ = 0;  // Zero where the domains differ.
  int node_ranks_ = 1;    // The fewest.
  Bandwidth nic_;         // The fastest.
};

}  // namespace racktwin::plan
