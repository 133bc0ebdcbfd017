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

  [[nodiscard]] std::vector<std::string> warnings_and_sick() const {
    std::vector<std::string> all = warnings;
    all.insert(all.end(), sick.begin(), sick.end());
    return all;
  }
};

/// Gives `value_at(0)` to `value_at(count - 1)`, which do not depend on each other.
using Tabulate = std::function<std::vector<double>(int count, const std::function<double(int)>& value_at)>;

[[nodiscard]] std::vector<double> one_by_one(int count, const std::function<double(int)>& value_at);

/// Fits kernels, collectives and power, and then each stack's step times on that hardware. A sweep far below what its
/// hardware should do is a fault and no calibration, and is left out unless `keep_sick`. Step times take nearly all the
/// time, and go through `tabulate_steps`.
[[nodiscard]] Calibration calibrate(const Subject& subject, Evidence evidence, bool keep_sick,
                                    const std::function<void(const std::string&)>& on_stage,
                                    const Tabulate& tabulate_steps = one_by_one);

}  // namespace racktwin::calibrate
