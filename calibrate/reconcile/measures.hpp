#pragma once

#include <string>
#include <vector>

#include "calibrate/telemetry/telemetry.hpp"
#include "sim/scenario/scenario.hpp"

namespace racktwin::calibrate {

struct PairedPoint {
  double at = 0;  // Seconds into the run, or the number of a step.
  double measured = 0;
  double simulated = 0;
  double when_idle = 0;  // Of a power: what the nodes or the GPU would add to it when idle,
  double for_load = 0;   // and what their work does.
};

/// One quantity, as measured and as simulated.
struct PairedMeasure {
  std::string name;
  Gauge gauge = Gauge::power;
  std::string unit;
  std::vector<PairedPoint> points;
  double least_divisor = 1e-9;  // So that a wait of nothing does not make an error infinite.

  /// The mean relative error of the points from this one on.
  [[nodiscard]] double error(std::size_t first = 0) const;
};

/// Runs the scenario, and sets it beside each thing that was measured. `power` is the widest of the powers, and those
/// of a meter that does not say are of `meter`, or else of a GPU, a node or all nodes, whichever is nearest.
[[nodiscard]] std::vector<PairedMeasure> pair_measures(const sim::Scenario& scenario, const Telemetry& telemetry,
                                                       std::optional<Gauge> meter, core::Names& warnings);

/// Seconds into the run.
[[nodiscard]] Seconds time_in_run(const sim::Scenario& scenario, Seconds time);

}  // namespace racktwin::calibrate
