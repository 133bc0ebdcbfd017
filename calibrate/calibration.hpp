#pragma once

#include <functional>

#include "calibrate/evidence.hpp"
#include "calibrate/stage.hpp"

namespace racktwin::calibrate {

struct Calibration {
  std::vector<StageReport> stages;
  std::vector<sim::Correction> corrections;
  std::optional<Bandwidth> disk;
  std::vector<std::string> sick;  // Why each sweep that was far too slow was left out.
  std::vector<std::string> warnings;
};

/// Fits kernels, collectives and power, and then each stack's step times on that hardware. A sweep far below what its
/// hardware should do is a fault and no calibration, and is left out unless `keep_sick`.
[[nodiscard]] Calibration calibrate(const Subject& subject, Evidence evidence, bool keep_sick,
                                    const std::function<void(const std::string&)>& on_stage);

}  // namespace racktwin::calibrate
