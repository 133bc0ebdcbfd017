#include "plan/frontier/rollout_search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "core/arithmetic.hpp"
#include "plan/frontier/job_trials.hpp"
#include "sim/scenario/scenario.hpp"

namespace racktwin::plan {
namespace {

constexpr int most_shares = 32;

std::vector<RolloutSplit> splits_of(const sim::Scenario& scenario) {
  const sim::Job& job = scenario.jobs.front();
  const workloads::Rollout& rollout = std::get<sim::ReinforcementWork>(job.kind).rollout();
  const workloads::Parallelism& trainer = job.training().parallelism;
  const int replica = trainer.tensor * trainer.context * trainer.pipeline;
  const int node = scenario.home_of(job).cluster.node.gpus;
  const int least_step = *job.gpus > node ? std::lcm(replica, node) : replica;
  const int step = least_step * core::divide_up(*job.gpus, least_step * most_shares);

  std::vector<RolloutSplit> splits;
  const int written = rollout.parallelism.tensor;
  for (const int tensor : {written / 2, written, 2 * written}) {
    if (tensor == 0) continue;
    splits.push_back({std::nullopt, tensor});
    for (int training = step; training < *job.gpus; training += step)
      splits.push_back({*job.gpus - training, tensor, rollout.staleness});
  }
  return splits;
}

}  // namespace

RolloutRanking search_rollout(const core::Node& document, int job, const Progress& progress) {
  core::Node alone = with_job_alone(document, job);
  const sim::Scenario scenario = sim::resolve_scenario(alone);
  const std::vector<RolloutSplit> tried = splits_of(scenario);
  alone.find("jobs")->children.front().find("rollout")->erase("gpus");

  std::vector<JobChanges> runs;
  for (const RolloutSplit& split : tried) {
    runs.push_back(
        {fmt::format("rollout={{staleness: {}, parallelism: {{tensor: {}}}}}", split.staleness, split.tensor)});
    if (split.gpus) runs.back().push_back(fmt::format("rollout.gpus={}", *split.gpus));
  }

  RolloutRanking ranking{scenario.jobs.front().name, *scenario.jobs.front().gpus, core::count_of(tried)};
  for (std::size_t i = 0; const core::Json& result : try_changes(alone, runs, progress)) {
    RolloutSplit split = tried[i++];
    if (result.is_null()) continue;
    split.step_time = Seconds(result["step_time_s"].get<double>());
    split.idle_share = result["idle_share"];
    ranking.splits.push_back(split);
  }
  std::ranges::stable_sort(ranking.splits, {}, &RolloutSplit::step_time);
  return ranking;
}

}  // namespace racktwin::plan
