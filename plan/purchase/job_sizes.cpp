#include "plan/purchase/job_sizes.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"
#include "core/limits.hpp"
#include "workloads/training/layout_rules.hpp"

namespace racktwin::plan {

std::vector<int> usual_job_sizes(int gpus_per_node) {
  std::vector<int> sizes;
  for (const int odd : {1, 3, 5, 7, 9}) {
    for (int nodes = odd; nodes <= core::most_gpus / 8 / gpus_per_node; nodes *= 2)
      sizes.push_back(nodes * gpus_per_node);
  }
  std::ranges::sort(sizes);
  return sizes;
}

int batch_for(int gpus, int least, int most, int written) {
  int best = least;
  for (const int replicas : workloads::divisors(gpus)) {
    const int first = core::divide_up(least, replicas);
    const int last = most / replicas;
    if (first <= last) best = replicas * std::clamp((written + replicas / 2) / replicas, first, last);
  }
  return best;
}

}  // namespace racktwin::plan
