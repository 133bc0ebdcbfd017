#include "sim/campaign/history.hpp"

#include <numeric>
#include <tuple>

namespace racktwin::sim {

void History::pass_to(const QueueState& state, bool keep) {
  const Seconds passed = state.time - last.time;
  free_time += last.free_gpus * passed;
  stranded_time += last.stranded_gpus * passed;
  down_time += last.down_gpus * passed;
  if (last.waiting_jobs > 0) idle_while_waiting += last.free_gpus * passed;
  const auto shown = [](const QueueState& each) {
    return std::tie(each.waiting_jobs, each.waiting_gpus, each.busy_gpus, each.down_gpus);
  };
  if (keep && (states.empty() || shown(state) != shown(last))) states.push_back(state);
  last = state;
}

double History::goodput() const {
  const Seconds held = std::accumulate(gpu_time.by_use.begin(), gpu_time.by_use.end(), Seconds{});
  return held > Seconds{} ? gpu_time[Spent::useful] / held : 1;
}

}  // namespace racktwin::sim
