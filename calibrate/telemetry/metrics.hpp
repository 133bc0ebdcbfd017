#pragma once

#include <string>

#include "calibrate/telemetry/telemetry.hpp"

namespace racktwin::calibrate {

/// The reply to one of Prometheus' range queries.
void read_prometheus_reply(const std::string& text, const std::string& file, Telemetry& telemetry);

/// OpenMetrics, or Prometheus' text format, with times.
void read_open_metrics(const std::string& text, const std::string& file, Telemetry& telemetry);

/// The metrics that those two understand by name.
[[nodiscard]] core::Names known_metrics();

}  // namespace racktwin::calibrate
