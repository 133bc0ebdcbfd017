#pragma once

#include <chrono>
#include <functional>
#include <vector>

/// The benchmarks build without the rest of racktwin, so their times are std::chrono's and their sizes plain bytes.
namespace racktwin::bench {

using Duration = std::chrono::duration<double>;

struct Timing {
  Duration median{};
  double spread = 0;  // The scaled median absolute deviation, over the median.
  int samples = 0;
};

/// When to stop repeating.
struct StoppingRule {
  int warm_ups = 2;
  int fewest = 7;
  int most = 2000;
  double noise = 0.005;  // The median's standard error, over the median.
  Duration least_time{0.02};
  Duration budget{0.4};
};

[[nodiscard]] double median(std::vector<double> values);
[[nodiscard]] Timing summarise(const std::vector<double>& seconds);

/// Repeats `sample` until the rule is met. The choice depends on the samples alone, so ranks that agree on each sample
/// stop together.
[[nodiscard]] Timing repeat(const StoppingRule& rule, const std::function<Duration()>& sample);

}  // namespace racktwin::bench
