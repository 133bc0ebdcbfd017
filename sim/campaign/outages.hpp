#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "sim/campaign/fault_source.hpp"
#include "sim/campaign/running_pool.hpp"
#include "sim/scheduler/scheduler.hpp"

namespace racktwin::sim {

/// The faults of one pool, their repairs and its spares.
class Outages {
 public:
  Outages(const Scenario& scenario, int pool, std::uint64_t seed, Scheduler& scheduler, RunningPool& running);

  [[nodiscard]] Seconds next_time() const {
    return std::min(source_.next_time(), repairs_.empty() ? never : repairs_.begin()->first);
  }
  [[nodiscard]] bool is_repair_next() const {
    return !repairs_.empty() && repairs_.begin()->first <= source_.next_time();
  }
  [[nodiscard]] Frequency node_rate() const { return source_.node_rate(); }

  struct Strike {
    FaultEvent fault;
    std::vector<int> jobs;              // That it stops.
    std::map<int, Seconds> nodes_back;  // When each node that it drains, or a spare in its place, can work again.
  };

  /// Does the next repair or fault. Nothing for a repair, or for a fault in a node that is down already.
  std::optional<Strike> advance(Seconds now);

 private:
  static constexpr int on_the_bench = -1;  // A node that a spare has replaced, and that will be a spare.

  /// Throttles its nodes and takes out its switches, or with -1 ends that.
  void impair(const PartFault& fault, int spells, Seconds now);
  void repair(const FaultEvent& fault, Seconds now);
  void drain(int node, FaultKind kind, std::set<int>& jobs, Strike& strike);

  const Scenario& scenario_;
  int pool_;
  Scheduler& scheduler_;
  RunningPool& running_;
  FaultSource source_;
  int spares_;
  std::multimap<Seconds, FaultEvent> repairs_;
};

}  // namespace racktwin::sim
