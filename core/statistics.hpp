#pragma once

#include <vector>

namespace racktwin::core {

/// Linear between the order statistics, as spreadsheets and NumPy give it. Zero for no values.
[[nodiscard]] double quantile(std::vector<double> values, double share);

struct Estimate {
  double mean = 0;
  double margin = 0;  // Half of Student's 95% interval; infinite for one value.
};

[[nodiscard]] Estimate mean_with_margin(const std::vector<double>& values);

[[nodiscard]] double normal_quantile(double share);

}  // namespace racktwin::core
