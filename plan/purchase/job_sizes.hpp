#pragma once

#include <vector>

namespace racktwin::plan {

/// The GPU counts that layouts divide well: a power of two times 1, 3, 5, 7 or 9, in whole nodes. Ascending.
[[nodiscard]] std::vector<int> usual_job_sizes(int gpus_per_node);

/// Of the batches from `least` to `most`, the one that the most replicas of so many GPUs can share; then the nearest
/// to the `written` one.
[[nodiscard]] int batch_for(int gpus, int least, int most, int written);

}  // namespace racktwin::plan
