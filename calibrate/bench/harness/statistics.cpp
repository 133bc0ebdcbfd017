#include "harness/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace racktwin::bench {
namespace {

constexpr double deviations_per_mad = 1.4826;  // For normal noise.
constexpr double median_inefficiency = 1.2533;
constexpr int fewest_past_budget = 3;

}  // namespace

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Timing summarise(const std::vector<double>& seconds) {
  const double middle = median(seconds);
  std::vector<double> deviations(seconds.size());
  std::transform(seconds.begin(), seconds.end(), deviations.begin(),
                 [&](double sample) { return std::abs(sample - middle); });
  return {Duration(middle), middle > 0 ? deviations_per_mad * median(deviations) / middle : 0,
          static_cast<int>(seconds.size())};
}

Timing repeat(const StoppingRule& rule, const std::function<Duration()>& sample) {
  for (int i = 0; i < rule.warm_ups; ++i) sample();
  std::vector<double> seconds;
  for (Duration spent{};;) {
    seconds.push_back(sample().count());
    spent += Duration(seconds.back());
    const Timing timing = summarise(seconds);
    const bool quiet = median_inefficiency * timing.spread / std::sqrt(timing.samples) <= rule.noise;
    if (timing.samples >= rule.fewest && quiet && spent >= rule.least_time) return timing;
    if (timing.samples >= rule.most || (spent >= rule.budget && timing.samples >= fewest_past_budget)) return timing;
  }
}

}  // namespace racktwin::bench
