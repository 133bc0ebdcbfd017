#pragma once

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
  [[nodiscard]] std::shared_ptr<const StepOutcome> alone(const Scenario& scenario, int job,
                                                         const std::vector<int>& gpus, Watts cap, bool keep_timeline);

 private:
  std::map<std::tuple<const Scenario*, int, Watts, std::vector<int>>, std::shared_ptr<const StepOutcome>> steps_;
};

}  // namespace racktwin::sim
