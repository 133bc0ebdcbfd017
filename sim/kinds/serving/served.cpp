#include "sim/kinds/serving/served.hpp"

#include <cmath>
#include <numeric>

#include "core/statistics.hpp"

namespace racktwin::sim {

Percentiles percentiles_of(const std::vector<double>& seconds) {
  if (seconds.empty()) return {};
  const auto at = [&](double share) { return Seconds(core::quantile(seconds, share)); };
  const Seconds sum(std::accumulate(seconds.begin(), seconds.end(), 0.0));
  return {sum / static_cast<double>(seconds.size()), at(0.5), at(0.9), at(0.99)};
}

void Served::repeat(double times) {
  sampled = requests;
  for (double* count :
       {&requests, &retried, &input_tokens, &output_tokens, &prefix_hits, &offload_hits, &response_hits, &evictions})
    *count = std::round(*count * times);
  work *= times;
}

}  // namespace racktwin::sim
