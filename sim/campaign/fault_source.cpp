#include "sim/campaign/fault_source.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "core/arithmetic.hpp"
#include "core/random.hpp"
#include "sim/scheduler/roster.hpp"

namespace racktwin::sim {

FaultSource::FaultSource(const Failures& failures, const topology::Cluster& cluster, std::uint64_t seed)
    : wiring_(cluster.fabric->wiring()), of_parts_(failures.of_parts), seed_(seed) {
  const auto add = [&](FaultKind kind, std::optional<Seconds> mtbf, int parts, int in_each, Seconds length,
                       double of_a_node) {
    if (!mtbf || parts * in_each == 0) return;
    total_ += causes_.emplace_back(Cause{kind, parts, Frequency(1.0 * parts * in_each / mtbf->value()), length}).rate;
    node_rate_ += Frequency(of_a_node / mtbf->value());
  };
  const Seconds node_repair = failures.node_repair(cluster.node);
  const Seconds network_repair = failures.network_repair();
  const int cables = core::count_of(wiring_.hosts.front().adapters);
  add(FaultKind::node, failures.node_mtbf, cluster.nodes, 1, node_repair, 1);
  add(FaultKind::gpu, failures.gpu_mtbf, cluster.nodes, cluster.node.gpus, node_repair, cluster.node.gpus);
  add(FaultKind::link, failures.link_mtbf, cluster.nodes, cables, network_repair, cables);
  add(FaultKind::trunk, failures.link_mtbf, core::count_of(wiring_.trunks), 1, network_repair, 0);
  add(FaultKind::leaf, failures.switch_mtbf, core::count_of(wiring_.switches), 1, network_repair,
      wiring_.switches.empty() ? 0 : 1.0 * wiring_.switches_by_tier().front() / cluster.nodes);
  if (failures.slow) add(FaultKind::slow, failures.slow->mtbf, cluster.nodes, 1, failures.slow->duration, 0);
  if (failures.spot) add(FaultKind::spot, failures.spot->mtbf, cluster.nodes, 1, failures.spot->replacement, 1);
  if (failures.recorded) lay_out_trace(failures, cluster.nodes);
  draw();
}

/// The first nodes replay the trace as it is, and each further set of as many from a random point of it. A smaller
/// cluster takes a random sample of the watched nodes, since the file lists those that failed first.
void FaultSource::lay_out_trace(const Failures& failures, int nodes) {
  const workloads::FaultTrace& trace = *failures.recorded;
  const int watched = failures.trace_nodes.value_or(trace.nodes);
  period_ = trace.span;
  for (int first = 0; first < nodes; first += watched) {
    const Seconds shift = first == 0 ? Seconds{} : period_ * core::uniform(seed_, 0x71CE, first);
    const auto places = first + watched <= nodes ? core::sequence(watched)
                                                 : core::shuffled(core::sequence(watched), core::hash(seed_, first));
    for (const auto& [start, length, node] : trace.faults) {
      if (first + places[node] < nodes)
        recorded_.push_back({start + shift - (start + shift > period_ ? period_ : Seconds{}), length, FaultKind::node,
                             first + places[node]});
    }
  }
  std::ranges::stable_sort(recorded_, {}, &FaultEvent::time);
  node_rate_ += Frequency(core::count_of(trace.faults) / (watched * period_.value()));
}

Seconds FaultSource::recorded_time() const {
  if (recorded_.empty()) return never;
  const std::size_t rounds = replayed_ / recorded_.size();
  return recorded_[replayed_ % recorded_.size()].time + static_cast<double>(rounds) * period_;
}

void FaultSource::draw() {
  if (causes_.empty()) {
    drawn_.time = never;
    return;
  }
  const auto uniform = [&] { return core::uniform(seed_, 0xFA17, ++draws_); };
  const Seconds time = drawn_.time + Seconds(-std::log(uniform()) / total_.value());
  auto cause = causes_.begin();
  for (Frequency left = uniform() * total_; cause + 1 != causes_.end() && left > cause->rate; ++cause)
    left -= cause->rate;
  drawn_ = {time, cause->length, cause->kind, static_cast<int>(uniform() * cause->parts)};
  if (drawn_.kind == FaultKind::leaf && wiring_.switches[drawn_.part].tier > 0) drawn_.kind = FaultKind::upper_switch;
}

FaultEvent FaultSource::take() {
  if (plant_time() == next_time()) {
    const PartFault& planned = of_parts_[plant_faults_];
    return {planned.time, planned.length, FaultKind::plant, plant_faults_++};
  }

  FaultEvent fault = drawn_;
  if (const Seconds time = recorded_time(); time < fault.time) {
    fault = recorded_[replayed_++ % recorded_.size()];
    fault.time = time;
  } else {
    draw();
  }
  return fault;
}

}  // namespace racktwin::sim
