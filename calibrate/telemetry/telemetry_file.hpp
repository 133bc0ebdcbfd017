#pragma once

#include <string>

#include "calibrate/telemetry/telemetry.hpp"

namespace racktwin::calibrate {

/// Adds a file's text, whose format is told by its content. A file without a usable sample is an InputError.
void read_telemetry(const std::string& text, const std::string& file, const TelemetryHints& hints,
                    Telemetry& telemetry);

/// Whether the text is rather a log of jobs.
[[nodiscard]] bool is_job_log(const std::string& text);

}  // namespace racktwin::calibrate
