#pragma once

#include "calibrate/calibration.hpp"
#include "calibrate/reconcile/measures.hpp"
#include "core/json.hpp"

namespace racktwin::calibrate {

/// What `reconcile --json` prints. `fit` may be null.
[[nodiscard]] core::Json reconcile(const sim::Scenario& scenario, const Telemetry& telemetry,
                                   std::optional<Gauge> meter, const Calibration* fit);

}  // namespace racktwin::calibrate
