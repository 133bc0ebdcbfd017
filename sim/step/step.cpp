#include "sim/step/step.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "sim/step/block_parts.hpp"
#include "sim/step/executor.hpp"

namespace racktwin::sim {

using workloads::Activity;

Seconds TimeSplit::total() const { return std::accumulate(by_activity.begin(), by_activity.end(), Seconds{}); }

Seconds TimeSplit::communication() const {
  return std::accumulate(by_activity.begin() + static_cast<int>(Activity::tensor_comm),
                         by_activity.begin() + static_cast<int>(Activity::other_comm) + 1, Seconds{});
}

void TimeSplit::add(const TimeSplit& other, double times) {
  for (std::size_t i = 0; i < by_activity.size(); ++i) by_activity[i] += times * other.by_activity[i];
  tensor_bound += times * other.tensor_bound;
}

StepOutcome simulate_step(const StepSetup& setup) {
  const Prices prices(setup);
  StepOutcome whole = execute(setup, prices);
  // Whole nanoseconds, so that what ran on the engine's clock before does not show.
  StepOutcome step{.busiest = whole.busiest,
                   .quietest = std::min(whole.quietest, whole.busiest),
                   .timeline = std::move(whole.timeline)};
  step.split.add(whole.split, 1.0 / setup.graph.steps);
  for (Seconds& part : step.split.by_activity) part = Seconds(std::max(0.0, std::round(part.value() * 1e9)) / 1e9);
  step.time = step.split.total();
  if (step.time > Seconds{}) step.links = prices.link_loads(step.time * setup.graph.steps);
  if (setup.keep_timeline) step.blocks = open_blocks(setup, prices);
  for (const auto& program : setup.graph.programs) step.programs.push_back(program.name);
  for (const auto& communicator : setup.graph.communicators) step.communicators.push_back(communicator.name);
  return step;
}

}  // namespace racktwin::sim
