#include "racktwin/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "api/access.hpp"
#include "api/serving_layout.hpp"
#include "core/settings/flag.hpp"
#include "core/text.hpp"
#include "plan/capacity/goals.hpp"
#include "plan/frontier/job_trials.hpp"
#include "plan/layout/auto_layout.hpp"
#include "plan/layout/launch_flags.hpp"
#include "sim/work/bottleneck.hpp"
#include "workloads/training/fit_advice.hpp"

namespace racktwin {
namespace {

constexpr std::array launchers{"megatron", "torchtitan"};

template <class Choices>
void narrow(Choices& choices, const LayoutOptions& options) {
  for (const auto& only : options.only) {
    const auto parts = core::split(only, '=');
    if (parts.size() != 2) throw core::InputError({"--only"}, "write AXIS=A,B, like tensor=4,8");
    core::Node written = core::parse_value(fmt::format("{{{}: [{}]}}", parts[0], parts[1]), {"--only"});
    core::Reader reader;
    reader.read(written, choices);
    reader.throw_if_faulty();
  }
}

plan::OpenJob chosen_job(const plan::OpenScenario& open, const std::string& path, const LayoutOptions& options) {
  if (open.jobs.empty())
    throw core::InputError(
        {path}, "has no job that trains a transformer or serves one; add one of `kind: training` or `serving`");
  core::Names names;
  for (const auto& job : open.jobs) names.push_back(open.scenario.jobs[job.index].name);
  const auto by_position =
      std::ranges::find(open.jobs, options.job, [](const plan::OpenJob& job) { return std::to_string(job.index); });
  plan::OpenJob job =
      by_position != open.jobs.end() ? *by_position : open.jobs[options.job.empty() ? 0 : core::for_flag("--job", [&] {
        return core::choose(options.job, names);
      })];
  narrow(job.choices, options);
  return job;
}

void list_layout(const plan::RankedLayout& ranked, workloads::Training training, const topology::Gpu& gpu,
                 LayoutSearch& search, core::Json& listed) {
  const plan::Layout& layout = ranked.layout;
  plan::adopt(layout, training);
  const double mfu = training.model_flops() / (ranked.step->time * gpu.peak.of(training.precision) * training.gpus);
  search.layouts.push_back({.tensor = layout.tensor,
                            .context = layout.context,
                            .expert = layout.expert,
                            .pipeline = layout.pipeline,
                            .virtual_stages = layout.virtual_stages,
                            .data = training.data_parallel(),
                            .zero = layout.zero,
                            .micro = layout.micro,
                            .recompute = core::name_of(layout.recompute),
                            .step_time = ranked.step->time,
                            .peak_memory = ranked.peak_memory,
                            .mfu = mfu});
  listed.push_back({{"parallelism",
                     {{"tensor", layout.tensor},
                      {"pipeline", layout.pipeline},
                      {"virtual_stages", layout.virtual_stages},
                      {"context", layout.context},
                      {"expert", layout.expert},
                      {"data", training.data_parallel()},
                      {"zero", layout.zero},
                      {"sequence", training.parallelism.sequence}}},
                    {"micro", layout.micro},
                    {"recompute", core::name_of(layout.recompute)},
                    {"step_time_s", ranked.step->time.value()},
                    {"peak_memory_bytes", std::llround(ranked.peak_memory.value())},
                    {"mfu", mfu},
                    {"bottleneck", sim::find_bottleneck(*ranked.step).sentence}});
}

void describe_fastest(const plan::RankedLayout& best, sim::Job job, const topology::Gpu& gpu, int launcher,
                      LayoutSearch& search, core::Json& summary) {
  plan::adopt(best.layout, job.training());
  const std::array launches{plan::megatron_flags(job.training()), plan::torchtitan_flags(job.training())};
  for (std::size_t i = 0; i < launches.size(); ++i) {
    summary["flags"][launchers[i]] = core::join(launches[i].flags, " ");
    summary["caveats"][launchers[i]] = launches[i].caveats;
  }

  const std::array titles{job.training().software.name == "deepspeed" ? "Megatron-DeepSpeed" : "Megatron-LM",
                          "torchtitan"};
  search.description = plan::describe(best.layout);
  search.whole_time = best.step->time * job.work().step_count();
  search.launcher = titles[launcher];
  search.flags = launches[launcher].flags;
  for (const std::string& caveat : launches[launcher].caveats) search.warnings.push_back(caveat);
  if (const auto doubt = workloads::describe_narrow_fit("the fastest layout", best.peak_memory, gpu.memory))
    search.warnings.push_back(*doubt);
}

}  // namespace

LayoutSearch search_layouts(const Scenario& scenario, const LayoutOptions& options) {
  return api::calling(scenario, [&](const api::ScenarioState& state) {
    api::require_at_least("--top", options.top, 1);
    core::Node document = state.document;
    const plan::Limits limits = plan::take_blocks(document).goals.limits;
    const auto meant = plan::job_to_search(document, options.job);
    if (meant && meant->kind == "serving") {
      plan::WorkerChoices choices;
      narrow(choices, options);
      const auto frontier = plan::search_serving(document, meant->index, choices,
                                                 {limits.first_token, limits.next_token}, options.progress);
      return api::describe_frontier(frontier, document, meant->index, options);
    }
    if (meant && meant->kind == "rl") {
      if (!options.launcher.empty() || !options.only.empty())
        throw core::InputError({options.only.empty() ? "--flags" : "--only"},
                               "goes with training or serving; remove it");
      return api::describe_splits(plan::search_rollout(document, meant->index, options.progress), options.top);
    }

    const plan::OpenScenario open = plan::open_layouts(document, true);
    const plan::OpenJob chosen = chosen_job(open, state.path, options);
    const sim::Job& job = open.scenario.jobs[chosen.index];
    const topology::Gpu& gpu = open.scenario.home_of(job).cluster.node.gpu;
    const std::string usual = job.training().software.name == "torchtitan" ? "torchtitan" : "megatron";
    const int launcher = core::for_flag("--flags", [&] {
      return core::choose(options.launcher.empty() ? usual : options.launcher, {launchers.begin(), launchers.end()});
    });

    const plan::LayoutRanking ranking = plan::search_layouts(open.scenario, job, chosen.choices, options.top);
    LayoutSearch search{job.name, *job.gpus, ranking.evaluated, ranking.simulated};
    search.warnings = open.scenario.warnings;
    core::Json summary{{"job", job.name},
                       {"gpus", *job.gpus},
                       {"global_batch", job.training().global_batch()},
                       {"evaluated", ranking.evaluated},
                       {"simulated", ranking.simulated},
                       {"layouts", core::Json::array()}};
    for (const auto& ranked : ranking.layouts) list_layout(ranked, job.training(), gpu, search, summary["layouts"]);

    if (ranking.layouts.empty()) {
      summary["reason"] = search.why_none = plan::explain_no_layout(open.scenario, job, ranking);
    } else {
      describe_fastest(ranking.layouts.front(), job, gpu, launcher, search, summary);
    }
    search.json = core::to_text(summary);
    return search;
  });
}

}  // namespace racktwin
