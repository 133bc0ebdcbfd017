#include "sim/campaign/outages.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <utility>

#include "core/random.hpp"

namespace racktwin::sim {

Outages::Outages(const Scenario& scenario, int pool, std::uint64_t seed, Scheduler& scheduler, RunningPool& running)
    : scenario_(scenario),
      pool_(pool),
      scheduler_(scheduler),
      running_(running),
      source_(scenario.failures, scenario.cluster, core::hash(seed, pool)),
      spares_(scenario.failures.spares) {}

/// The nodes under a leaf or a feed are sound, so no spare can stand in for them.
void Outages::drain(int node, FaultKind kind, std::set<int>& jobs, Strike& strike) {
  const FaultEvent& fault = strike.fault;
  for (const int job : scheduler_.nodes(pool_).jobs_on(node)) jobs.insert(job);
  const bool is_replaced = spares_ > 0 && kind != FaultKind::leaf;
  strike.nodes_back[node] = is_replaced ? fault.time : fault.time + fault.length;
  is_replaced ? void(--spares_) : scheduler_.fail(pool_, node, fault.time + fault.length);
  repairs_.emplace(fault.time + fault.length,
                   FaultEvent{fault.time, fault.length, kind, is_replaced ? on_the_bench : node});
}

void Outages::impair(const PartFault& fault, int spells, Seconds now) {
  running_.slow_down(fault.throttled_nodes, spells, now);
  for (const int dark : fault.dark_switches) running_.damage(true, dark, spells);
}

void Outages::repair(const FaultEvent& fault, Seconds now) {
  if (fault.kind == FaultKind::plant) return impair(scenario_.failures.of_parts[fault.part], -1, now);
  if (fault.kind == FaultKind::slow) return running_.slow_down({{fault.part, scenario_.failures.slow->speed}}, -1, now);
  if (fault.kind == FaultKind::trunk || fault.kind == FaultKind::upper_switch)
    return running_.damage(fault.kind == FaultKind::upper_switch, fault.part, -1);
  if (fault.part != on_the_bench) return scheduler_.mend(pool_, fault.part, fault.time + fault.length);
  // A mended node takes the place of the one that has longest to go, which goes to the bench in turn.
  const auto is_waiting = [](const auto& entry) {
    const FaultEvent& other = entry.second;
    return other.part != on_the_bench && (other.kind <= FaultKind::link || other.kind == FaultKind::spot);
  };
  const auto waiting = std::find_if(repairs_.rbegin(), repairs_.rend(), is_waiting);
  waiting == repairs_.rend()
      ? void(++spares_)
      : scheduler_.mend(pool_, std::exchange(waiting->second.part, on_the_bench), waiting->first);
}

std::optional<Outages::Strike> Outages::advance(Seconds now) {
  if (is_repair_next()) {
    repair(repairs_.extract(repairs_.begin()).mapped(), now);
    return std::nullopt;
  }
  const FaultEvent fault = source_.take();
  Strike strike{fault};
  std::set<int> jobs;
  if (fault.kind == FaultKind::plant) {
    const PartFault& planned = scenario_.failures.of_parts[fault.part];
    for (const int node : planned.broken_nodes) drain(node, FaultKind::node, jobs, strike);
    for (const int node : planned.dark_nodes) drain(node, FaultKind::leaf, jobs, strike);
    impair(planned, 1, now);
    repairs_.emplace(fault.time + fault.length, fault);
  } else if (fault.kind == FaultKind::leaf) {
    for (int node = 0; node < scenario_.cluster.nodes; ++node) {
      if (std::ranges::count(scenario_.cluster.fabric->wiring().hosts[node].adapters, fault.part,
                             &topology::Adapter::leaf) > 0)
        drain(node, fault.kind, jobs, strike);
    }
  } else if (fault.kind == FaultKind::slow || fault.kind == FaultKind::trunk || fault.kind == FaultKind::upper_switch) {
    fault.kind == FaultKind::slow ? running_.slow_down({{fault.part, scenario_.failures.slow->speed}}, 1, now)
                                  : running_.damage(fault.kind == FaultKind::upper_switch, fault.part, 1);
    repairs_.emplace(fault.time + fault.length, fault);
  } else if (scheduler_.nodes(pool_).occupancy().is_down(fault.part)) {
    return std::nullopt;
  } else {
    drain(fault.part, fault.kind, jobs, strike);
  }
  strike.jobs.assign(jobs.begin(), jobs.end());
  return strike;
}

}  // namespace racktwin::sim
