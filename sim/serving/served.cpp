#include "sim/serving/served.hpp"

#include <cmath>
#include <numeric>
#include <vector>

namespace racktwin::sim {

Percentiles percentiles_of(std::vector<Seconds> times) {
  if (times.empty()) return {};
  const auto count = static_cast<double>(times.size());
  const auto at = [&](double share) {
    const auto nth = times.begin() + static_cast<std::ptrdiff_t>(std::ceil(share * count)) - 1;
    std::nth_element(times.begin(), nth, times.end());
    return *nth;
  };
  return {std::accumulate(times.begin(), times.end(), Seconds{}) / count, at(0.5), at(0.9), at(0.99)};
}

}  // namespace racktwin::sim
