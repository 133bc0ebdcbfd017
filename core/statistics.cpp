#include "core/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>
#include <vector>

namespace racktwin::core {

double quantile(std::vector<double> values, double share) {
  if (values.empty()) return 0;
  const double position = share * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(position);
  std::ranges::nth_element(values, below);
  return below + 1 == values.end()
             ? *below
             : std::lerp(*below, *std::min_element(below + 1, values.end()), position - std::floor(position));
}

Estimate mean_with_margin(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  if (count < 2) return {mean, HUGE_VAL};
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {mean,
          boost::math::quantile(boost::math::students_t(count - 1), 0.975) * std::sqrt(squares / (count - 1) / count)};
}

double normal_quantile(double share) { return boost::math::quantile(boost::math::normal(), share); }

}  // namespace racktwin::core
