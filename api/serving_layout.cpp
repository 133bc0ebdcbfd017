#include "api/serving_layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>

#include "core/arithmetic.hpp"
#include "core/json.hpp"
#include "core/settings/flag.hpp"
#include "core/text.hpp"
#include "plan/frontier/job_trials.hpp"
#include "plan/layout/serving_flags.hpp"
#include "sim/scenario/scenario.hpp"

namespace racktwin::api {
namespace {

core::Json axes_of(const workloads::WorkerLayout& layout) {
  return {{"tensor", layout.tensor},
          {"attention_data", layout.attention_data},
          {"pipeline", layout.pipeline},
          {"expert", layout.expert}};
}

core::Json design_as_json(const plan::ServingDesign& design) {
  core::Json keys{{"parallelism", axes_of(design.layout)}};
  if (design.redundant_experts > 0) keys["redundant_experts"] = design.redundant_experts;
  if (design.prefill)
    keys["prefill"] = {{"gpus", design.prefill->gpus}, {"parallelism", axes_of(design.prefill->parallelism)}};
  return keys;
}

ServingLayout point_of(const plan::ServedDesign& served, int gpus) {
  return {.workers = served.design.describe_answering(gpus),
          .prefill = served.design.describe_prefill(),
          .clients = served.clients,
          .output_tokens_per_s_per_gpu = served.tokens_per_s_per_gpu,
          .next_token = served.next_token,
          .first_token = served.first_token,
          .cost = served.cost,
          .energy = served.energy};
}

core::Json point_as_json(const plan::ServedDesign& served) {
  core::Json point = design_as_json(served.design);
  point.update(
      {{"clients", served.clients},
       {"output_tokens_per_s_per_gpu", served.tokens_per_s_per_gpu},
       {"next_token_s", served.next_token.value()},
       {"first_token_s", served.first_token.value()},
       {"per_million_output_tokens", {{"cost", served.cost.value()}, {"energy_kwh", served.energy / kilowatt_hour}}}});
  return point;
}

void describe_best(const plan::ServingDesign& best, core::Node alone, const std::string& launcher, LayoutSearch& search,
                   core::Json& summary) {
  plan::write_workers(best.keys(), alone.find("jobs")->children.front());
  const sim::Scenario scenario = sim::resolve_scenario(std::move(alone));
  const auto& work = std::get<sim::ServingWork>(scenario.jobs.front().kind);
  const workloads::Workers answering = workloads::answering_workers(work.training, work.serving());
  const auto prefill = workloads::prefill_workers(work.training, work.serving());

  const core::Names engines = names(plan::ServingEngine{});
  const std::string& own = work.training.software.name;
  const std::string usual = std::ranges::count(engines, own) > 0 ? own : engines.front();
  search.launcher =
      engines[core::for_flag("--flags", [&] { return core::choose(launcher.empty() ? usual : launcher, engines); })];
  search.description = best.describe(search.gpus);
  summary["best"] = design_as_json(best);

  for (int index = 0; index < core::count_of(engines); ++index) {
    const auto engine = static_cast<plan::ServingEngine>(index);
    const auto launch =
        plan::serving_flags(answering, prefill ? plan::WorkerRole::decode : plan::WorkerRole::both, engine);
    const auto for_prompts =
        prefill ? plan::serving_flags(*prefill, plan::WorkerRole::prefill, engine) : plan::LaunchFlags{};
    summary["flags"][engines[index]] = core::join(launch.flags, " ");
    summary["caveats"][engines[index]] = launch.caveats;
    if (prefill) summary["prefill_flags"][engines[index]] = core::join(for_prompts.flags, " ");

    if (engines[index] != search.launcher) continue;
    search.flags = launch.flags;
    search.prefill_flags = for_prompts.flags;
    search.warnings = launch.caveats;
  }
}

core::Json opening_of(const LayoutSearch& search) {
  return {{"job", search.job},
          {"gpus", search.gpus},
          {"evaluated", search.considered},
          {"simulated", search.simulated},
          {"layouts", core::Json::array()}};
}

}  // namespace

LayoutSearch describe_frontier(const plan::ServingFrontier& frontier, const core::Node& document, int job,
                               const LayoutOptions& options) {
  LayoutSearch search{frontier.job, frontier.gpus, frontier.simulated, frontier.simulated};
  core::Json summary = opening_of(search);

  const int last = core::count_of(frontier.designs) - 1;
  const int shown = std::min(options.top, last + 1);
  for (int point = 0; point < shown; ++point) {
    const plan::ServedDesign& served = frontier.designs[shown > 1 ? point * last / (shown - 1) : last];
    search.frontier.push_back(point_of(served, frontier.gpus));
    summary["layouts"].push_back(point_as_json(served));
  }

  if (frontier.best)
    describe_best(*frontier.best, plan::with_job_alone(document, job), options.launcher, search, summary);
  if (shown == 0) summary["reason"] = search.why_none = plan::explain_no_workers(frontier.job, frontier.gpus);
  search.json = core::to_text(summary);
  return search;
}

LayoutSearch describe_splits(const plan::RolloutRanking& ranking, int top) {
  LayoutSearch search{ranking.job, ranking.gpus, ranking.considered, core::count_of(ranking.splits)};
  core::Json summary = opening_of(search);

  for (const plan::RolloutSplit& split : ranking.splits) {
    if (core::count_of(search.splits) == top) break;
    search.splits.push_back({split.gpus.value_or(0), split.tensor, split.staleness, split.step_time, split.idle_share});
    core::Json rollout{{"staleness", split.staleness}, {"parallelism", {{"tensor", split.tensor}}}};
    if (split.gpus) rollout["gpus"] = *split.gpus;
    summary["layouts"].push_back(
        {{"rollout", rollout}, {"step_time_s", split.step_time.value()}, {"idle_share", split.idle_share}});
  }

  if (search.splits.empty()) {
    summary["reason"] = search.why_none =
        fmt::format("no split of {} fits; give it more GPUs, or the trainer another layout", ranking.job);
  }
  search.json = core::to_text(summary);
  return search;
}

}  // namespace racktwin::api
