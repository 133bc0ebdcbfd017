#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sim/scenario/scenario.hpp"
#include "sim/scheduler/roster.hpp"
#include "sim/sections/failures.hpp"

namespace racktwin::sim {

enum class FaultKind { node, gpu, link, leaf, trunk, upper_switch, slow, spot, plant };
inline core::Names names(FaultKind /*unused*/) {
  return {"node", "gpu", "link", "leaf_switch", "switch_link", "upper_switch", "slow_node", "spot", "plant"};
}

struct FaultEvent {
  Seconds time;
  Seconds length;
  FaultKind kind = FaultKind::node;
  int part = 0;  // A node or, by its kind, a switch or a trunk of the wiring, or one of the failures `of_parts`.
};

/// A pool's faults in order of time. They follow from the seed alone, so two policies meet the same ones.
class FaultSource {
 public:
  FaultSource(const Failures& failures, const topology::Cluster& cluster, std::uint64_t seed);

  [[nodiscard]] Seconds next_time() const { return std::min({drawn_.time, recorded_time(), plant_time()}); }
  FaultEvent take();

  /// How often one node is lost, for any reason.
  [[nodiscard]] Frequency node_rate() const { return node_rate_; }

 private:
  struct Cause {
    FaultKind kind;
    int parts;
    Frequency rate;  // Of them all.
    Seconds length;
  };

  void draw();
  void lay_out_trace(const Failures& failures, int nodes);
  [[nodiscard]] Seconds recorded_time() const;
  [[nodiscard]] Seconds plant_time() const {
    return plant_faults_ < std::ssize(of_parts_) ? of_parts_[plant_faults_].time : never;
  }

  const topology::Wiring& wiring_;
  const std::vector<PartFault>& of_parts_;
  int plant_faults_ = 0;  // So far.
  std::uint64_t seed_;
  std::uint64_t draws_ = 0;
  std::vector<Cause> causes_;
  Frequency total_;
  Frequency node_rate_;
  FaultEvent drawn_;
  std::vector<FaultEvent> recorded_;  // One period of the trace, on every node.
  Seconds period_;
  std::size_t replayed_ = 0;
};

}  // namespace racktwin::sim
