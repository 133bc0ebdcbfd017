#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "core/quantity.hpp"
#include "core/settings/settings.hpp"
#include "topology/hardware/node.hpp"
#include "workloads/jobs/fault_trace.hpp"

namespace racktwin::sim {

struct SlowNodes {
  Seconds mtbf;
  double speed = 0.7;
  Seconds duration = 4 * hour;
};

struct SpotMarket {
  Seconds mtbf;
  Seconds notice{120};
  Seconds replacement{600};
};

/// What an outage in the power chain or in a cooling loop does.
struct PartFault {
  Seconds time;
  Seconds length;
  std::vector<int> broken_nodes;
  std::vector<int> dark_nodes;                          // Or cut off, with their leaf.
  std::vector<int> dark_switches;                       // Above the leaves.
  std::vector<std::pair<int, double>> throttled_nodes;  // With their speeds.
};

/// The `failures` section. Faults that it gives a rate or a trace for are drawn as events. Where it gives none for the
/// nodes, modelled jobs pay the expected cost of the node's own rates.
struct Failures {
  bool expected = true;
  std::optional<Seconds> node_mtbf, gpu_mtbf, link_mtbf, switch_mtbf;
  core::Path trace;
  std::optional<int> trace_nodes;
  Seconds detection;
  Seconds restart{600};
  std::optional<Seconds> repair;
  std::optional<int> stated_spares;  // Nothing for `auto`.
  std::optional<SlowNodes> slow;
  std::optional<SpotMarket> spot;
  std::optional<std::int64_t> seed;

  // Set when the scenario is resolved.
  std::shared_ptr<const workloads::FaultTrace> recorded;
  int spares = 0;
  std::vector<PartFault> of_parts;  // In order of time.

  [[nodiscard]] bool draws_faults() const { return draws_node_faults() || link_mtbf || switch_mtbf || slow || spot; }
  [[nodiscard]] bool draws_node_faults() const { return node_mtbf || gpu_mtbf || recorded; }
  /// Of one node, for the faults that are paid for as an expected value.
  [[nodiscard]] Frequency expected_rate(const topology::Node& node) const {
    return expected && !draws_node_faults() ? node.fault_rate() : Frequency{};
  }
  /// Of one node, for those and for the faults that are drawn at a rate.
  [[nodiscard]] Frequency node_rate(const topology::Node& node) const;
  [[nodiscard]] Seconds node_repair(const topology::Node& node) const { return repair.value_or(node.host.repair); }
  [[nodiscard]] Seconds network_repair() const { return repair.value_or(4 * hour); }
};

void declare(core::Settings& settings, SlowNodes& slow);
void declare(core::Settings& settings, SpotMarket& spot);
void declare(core::Settings& settings, Failures& failures);

}  // namespace racktwin::sim
