#include "sim/campaign/step_cache.hpp"

#include <memory>
#include <vector>

#include "sim/campaign/job_model.hpp"

namespace racktwin::sim {

std::shared_ptr<const StepOutcome> StepCache::alone(const Scenario& scenario, int job, const std::vector<int>& gpus,
                                                    Watts cap, bool keep_timeline) {
  auto& step = steps_[{&scenario, job, cap, gpus}];
  if (!step)
    step = std::make_shared<StepOutcome>(simulate_job_step(scenario, scenario.jobs[job], gpus, cap, {}, keep_timeline));
  return step;
}

}  // namespace racktwin::sim
