#pragma once

#include <string>

#include "calibrate/telemetry/telemetry.hpp"

namespace racktwin::calibrate {

/// What `dcgmi dmon` prints, with or without a Unix time in front of each line.
void read_dmon(const std::string& text, const std::string& file, Telemetry& telemetry);

/// The step times in the log of Megatron, torchtitan or a Hugging Face trainer, by the step's number. The first report
/// is left out, since it holds the warm-up. False if it has none.
[[nodiscard]] bool read_training_log(const std::string& text, const std::string& file, Telemetry& telemetry);

}  // namespace racktwin::calibrate
