#pragma once

#include <cmath>
#include <numbers>

#include "core/quantity.hpp"

/// The distributions of synthetic jobs and requests, from uniform draws.
namespace racktwin::workloads {

/// The rate follows a cosine over each day.
struct DailyCycle {
  double swing = 0.5;
  Seconds peak = 14 * hour;

  /// The rate at this time over the peak's.
  [[nodiscard]] double share_of_peak(Seconds time) const {
    return (1 + swing * std::cos(2 * std::numbers::pi * ((time - peak) / day))) / (1 + swing);
  }
};

/// A Poisson process at the peak's rate, thinned to the rate of each moment (Lewis and Shedler 1979).
template <class Gap, class Thinning>
[[nodiscard]] Seconds next_arrival(Seconds now, Frequency mean_rate, DailyCycle daily, Gap draw_gap,
                                   Thinning draw_thinning) {
  while (true) {
    now += Seconds(-std::log(draw_gap()) / (mean_rate.value() * (1 + daily.swing)));
    if (daily.swing == 0) return now;
    if (draw_thinning() <= daily.share_of_peak(now)) return now;
  }
}

/// With a mean of 1, and `sigma` as the deviation of its logarithm. The normal draw is Box and Muller's.
[[nodiscard]] inline double lognormal(double sigma, double radius_draw, double angle_draw) {
  const double normal = std::sqrt(-2 * std::log(radius_draw)) * std::cos(2 * std::numbers::pi * angle_draw);
  return std::exp(sigma * (normal - sigma / 2));
}

}  // namespace racktwin::workloads
