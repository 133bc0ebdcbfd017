#include "racktwin/layout.hpp"

#include <fmt/core.h>

#include <string>
#include <vector>

#include "cli/load.hpp"
#include "cli/planning.hpp"
#include "cli/progress.hpp"
#include "cli/terminal.hpp"
#include "core/spoken.hpp"
#include "core/text.hpp"

namespace racktwin::cli {
namespace {

std::string layouts_table(const std::vector<RankedLayout>& layouts) {
  std::vector<Cells> rows{{"tensor", "context", "expert", "pipeline", "virtual", "data", "ZeRO", "micro", "recompute",
                           "step", "", "MFU", "memory"}};
  for (const RankedLayout& layout : layouts) {
    Cells& row = rows.emplace_back();
    for (const int axis : {layout.tensor, layout.context, layout.expert, layout.pipeline, layout.virtual_stages,
                           layout.data, layout.zero, layout.micro})
      row.push_back(std::to_string(axis));
    const std::string slower = "+" + core::percent(layout.step_time / layouts.front().step_time - 1);
    row.insert(row.end(), {layout.recompute, core::spoken(layout.step_time), rows.size() == 2 ? "" : slower,
                           core::percent(layout.mfu), core::spoken(layout.peak_memory)});
  }
  return aligned(rows, "rrrrrrrrlrrrr", 2);
}

std::string frontier_text(const LayoutSearch& search) {
  std::vector<Cells> rows{
      {"workers", "prefill", "clients", "tokens/s a GPU", "next token", "first token", "1M tokens", ""}};
  for (const ServingLayout& point : search.frontier) {
    rows.push_back({point.workers, point.prefill, core::grouped(point.clients),
                    core::spoken_count(point.output_tokens_per_s_per_gpu), core::spoken(point.next_token),
                    core::spoken(point.first_token), core::spoken(point.cost), core::spoken(point.energy)});
  }
  std::string text = fmt::format(
      "{} on {}: of {} layouts and loads, none beats these in both throughput and a user's speed.\n\n{}", search.job,
      core::counted(search.gpus, "GPU"), core::grouped(search.simulated), aligned(rows, "llrrrrrr", 2));
  if (search.flags.empty()) return text;

  text += fmt::format("\nIts own requests are served best by {}.\nFor {}:\n  {}\n", bold(search.description),
                      search.launcher, core::join(search.flags, " \\\n  "));
  if (search.prefill_flags.empty()) return text;
  return text + fmt::format("and for its prefill workers:\n  {}\n", core::join(search.prefill_flags, " \\\n  "));
}

std::string splits_text(const LayoutSearch& search) {
  std::vector<Cells> rows{{"sampling", "engines' tensor", "staleness", "step", "idle"}};
  for (const RolloutLayout& split : search.splits) {
    rows.push_back({split.sampling_gpus > 0 ? core::counted(split.sampling_gpus, "GPU") : "all, in turn",
                    std::to_string(split.tensor), std::to_string(split.staleness), core::spoken(split.step_time),
                    core::percent(split.idle_share)});
  }
  return fmt::format("{} on {}: {} of {} splits run and fit.\n\n{}", search.job, core::counted(search.gpus, "GPU"),
                     search.simulated, search.considered, aligned(rows, "lrrrr", 2));
}

std::string search_text(const LayoutSearch& search) {
  if (!search.frontier.empty()) return frontier_text(search);
  if (!search.splits.empty()) return splits_text(search);
  if (search.layouts.empty()) return alarming(search.why_none) + "\n";
  return fmt::format(
      "{} on {}: {}\n{} a step and {} in all. {} layouts were considered, and {} simulated.\n\n{}\nFor {}:\n  {}\n",
      search.job, core::counted(search.gpus, "GPU"), bold(search.description),
      core::spoken(search.layouts.front().step_time), core::spoken(search.whole_time), core::grouped(search.considered),
      core::grouped(search.simulated), layouts_table(search.layouts), search.launcher,
      core::join(search.flags, " \\\n  "));
}

}  // namespace

ExitStatus layout(const LayoutOptions& options) {
  const LayoutSearch search =
      search_layouts(open_scenario(options.scenario),
                     {options.job, options.only, options.top, options.flags, progress_on_stderr(false)});
  print(options.scenario.json ? search.json : search_text(search));
  warn(search.warnings);
  return search.why_none.empty() ? done : infeasible;
}

}  // namespace racktwin::cli
