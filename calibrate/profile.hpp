#pragma once

#include "calibrate/calibration.hpp"

namespace racktwin::calibrate {

/// The profile that `cluster.calibration` reads: the fitted figures under their scenario keys, and their provenance.
[[nodiscard]] std::string write_profile(const Calibration& calibration, const Subject& subject,
                                        const Evidence& evidence, const std::vector<std::string>& files);

}  // namespace racktwin::calibrate
