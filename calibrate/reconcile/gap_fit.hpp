#pragma once

#include "calibrate/calibration.hpp"
#include "calibrate/reconcile/measures.hpp"

namespace racktwin::calibrate {

/// Fits a stack's speed to step times or latencies, and then the draw to the power. Each is scored on the later half of
/// its points by a fit to the earlier half, and is kept only if that helps. Leaves `scenario` with the figures.
[[nodiscard]] Calibration fit_gaps(sim::Scenario& scenario, const Telemetry& telemetry, std::optional<Gauge> meter);

}  // namespace racktwin::calibrate
