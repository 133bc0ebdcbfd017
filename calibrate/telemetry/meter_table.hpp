#pragma once

#include <string>

#include "calibrate/telemetry/telemetry.hpp"

namespace racktwin::calibrate {

/// A table of times and readings: a meter's, a building system's, Grafana's, nvidia-smi's, or one of served requests.
void read_meter_table(const std::string& text, const std::string& file, const TelemetryHints& hints,
                      Telemetry& telemetry);

}  // namespace racktwin::calibrate
