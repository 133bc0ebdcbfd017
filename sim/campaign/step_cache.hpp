#pragma once

#include <functional>
#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include "sim/scenario/scenario.hpp"
#include "sim/step/step.hpp"

namespace racktwin::sim {

/// Steps of jobs that have their links to themselves. Runs of one cluster and its jobs at several sites can share it.
class StepCache {
 public:
  [[nodiscard]] std::shared_ptr<const StepOutcome> alone(const Scenario& pool, int job, const std::vector<int>& gpus,
                                                         Watts cap, bool keep_timeline);

  /// A federated job's step once the other sites and the wide-area links are counted. Any other's stays as it is.
  [[nodiscard]] std::shared_ptr<const StepOutcome> among_sites(const Scenario& pool, int job,
                                                               std::shared_ptr<const StepOutcome> own);

  /// A step that a search has simulated already, under the pool's own cap.
  void remember(const Scenario& pool, int job, const std::vector<int>& gpus, std::shared_ptr<const StepOutcome> step) {
    steps_[{&pool, job, pool.power_cap(), gpus}] = std::move(step);
  }

  const Scenario* whole = nullptr;                    // That the pools belong to.
  std::function<void(int done, int total)> progress;  // Of the jobs of each run that uses it, if anyone watches.

 private:
  std::shared_ptr<const StepOutcome> local(const Scenario& pool, int job, const std::vector<int>& gpus, Watts cap,
                                           bool keep_timeline);

  std::map<std::tuple<const Scenario*, int, Watts, std::vector<int>>, std::shared_ptr<const StepOutcome>> steps_;
};

}  // namespace racktwin::sim
