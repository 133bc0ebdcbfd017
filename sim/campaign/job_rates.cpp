#include "sim/campaign/job_rates.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <set>
#include <vector>

#include "core/arithmetic.hpp"
#include "power/gpu_power.hpp"
#include "sim/scenario/job_step.hpp"

namespace racktwin::sim {
namespace {

/// A restart on nearly the same nodes has nearly the same step.
bool mostly_the_same(std::vector<int> before, std::vector<int> after) {
  if (before.size() != after.size()) return false;
  std::ranges::sort(before);
  std::ranges::sort(after);
  std::vector<int> kept;
  std::ranges::set_intersection(before, after, std::back_inserter(kept));
  return 10 * kept.size() >= 9 * after.size();
}

}  // namespace

void JobRates::count_traffic(int job, int sign) {
  for (const LinkLoad& link : placed_.at(job).alone->links) {
    Neighbours& all = traffic_[link.link];
    all.jobs += sign;
    all.load = all.jobs > 0 ? all.load + sign * link.load : Bandwidth{};
  }
}

void JobRates::add(int job, const std::vector<int>& gpus) {
  remove(job);
  Placed& placed = placed_[job];
  if (!placed.alone || (gpus != placed.gpus && !mostly_the_same(placed.gpus, gpus)))
    placed = {.gpus = gpus, .alone = steps_.alone(pool_, job, gpus, pool_.power_cap(), keep_timelines_)};
  running_.insert(job);
  count_traffic(job, 1);
}

void JobRates::remove(int job) {
  if (running_.erase(job) > 0) count_traffic(job, -1);
}

/// Traffic that leaves a job all that it could use is no part of its background.
void JobRates::update_neighbours() {
  for (const int job : running_) {
    Placed& placed = placed_[job];
    Background background;
    for (const LinkLoad& link : placed.alone->links) {
      const Neighbours& all = traffic_[link.link];
      if (all.jobs > 1 && all.load - link.load > link.room)
        background[link.link] = {all.load - link.load, all.jobs - 1};
    }

    const auto is_as_before = [&](const auto& link) {
      const auto before = placed.background.find(link.first);
      return before != placed.background.end() && before->second.jobs == link.second.jobs &&
             std::abs(before->second.load / link.second.load - 1) < 1e-9;
    };
    if (background.size() == placed.background.size() && std::ranges::all_of(background, is_as_before)) continue;
    placed.rates.clear();
    placed.background = std::move(background);
  }
}

JobRates::Rate JobRates::rate_of(int job, std::shared_ptr<const StepOutcome> step, Watts cap) const {
  const Seconds length = step->time * pool_.jobs[job].work().step_count();
  const Watts draw = power::mean_draw(pool_.cluster.node.gpu.power, duty_of(*step), cap);
  return {std::move(step), length, draw};
}

JobRates::Rate& JobRates::at(int job, Watts cap) {
  Placed& placed = placed_.at(job);
  if (const auto known = placed.rates.find(cap); known != placed.rates.end()) return known->second;
  std::shared_ptr<const StepOutcome> step = placed.alone;
  if (!placed.background.empty()) {
    const Job sized = pool_.jobs[job].resized(core::count_of(placed.gpus));
    step = steps_.among_sites(pool_, job,
                              std::make_shared<StepOutcome>(simulate_job_step(pool_, sized, placed.gpus, cap,
                                                                              placed.background, keep_timelines_)));
  } else if (cap != pool_.power_cap()) {
    step = steps_.alone(pool_, job, placed.gpus, cap, keep_timelines_);
  }
  return placed.rates[cap] = rate_of(job, std::move(step), cap);
}

JobRates::Rate JobRates::estimate(int job, int gpus) {
  const auto placed = placed_.find(job);
  if (placed != placed_.end() && core::count_of(placed->second.gpus) == gpus)
    return rate_of(job, placed->second.alone, pool_.power_cap());
  const auto empty = place(gpus, pool_.jobs[job].grouped_placement(), pool_.cluster, {}, pool_.seed + job);
  return rate_of(job, steps_.alone(pool_, job, empty, pool_.power_cap(), keep_timelines_), pool_.power_cap());
}

void JobRates::damage(bool is_switch, int part, int faults) {
  if ((damage_[{is_switch, part}] += faults) == 0) damage_.erase({is_switch, part});
  damaged_.reset();
  for (auto& [job, placed] : placed_) placed.kept_pace.reset();
}

double JobRates::kept_pace(int job) {
  Placed& placed = placed_.at(job);
  if (damage_.empty() || placed.alone->links.empty()) return 1;
  if (placed.kept_pace) return *placed.kept_pace;
  if (!damaged_) {
    topology::Wiring wiring = pool_.cluster.fabric->wiring();
    for (int index = 0; auto& trunk : wiring.trunks) {
      if (damage_.contains({false, index++}) || damage_.contains({true, trunk.lower}) ||
          damage_.contains({true, trunk.upper}))
        trunk.rate = {};
    }
    damaged_.emplace(pool_).cluster.fabric =
        std::make_shared<topology::Fabric>(std::move(wiring), pool_.cluster.design.routing(), pool_.seed);
  }
  try {
    const Job sized = pool_.jobs[job].resized(core::count_of(placed.gpus));
    placed.kept_pace =
        std::min(1.0, placed.alone->time / steps_
                                               .among_sites(pool_, job,
                                                            std::make_shared<StepOutcome>(simulate_job_step(
                                                                *damaged_, sized, placed.gpus, pool_.power_cap())))
                                               ->time);
  } catch (const core::InputError&) {
    placed.kept_pace = 0;
  }
  return *placed.kept_pace;
}

}  // namespace racktwin::sim
