#include "plan/purchase/run_sizer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/limits.hpp"
#include "core/spoken.hpp"
#include "plan/frontier/job_trials.hpp"
#include "plan/layout/auto_layout.hpp"
#include "plan/purchase/job_sizes.hpp"
#include "sim/campaign/campaign.hpp"
#include "sim/result/summary.hpp"

namespace racktwin::plan {
namespace {

/// Room in the timetable for a placement that is worse than the trial's.
constexpr double booking_margin = 1.03;
constexpr double guessed_mfu = 0.3;
constexpr Bytes guessed_state{24};  // Of a parameter, with its share of the activations.
constexpr int most_sizes_tried = 7;
/// A size counts as the smallest if the next below would be this close to the deadline, or past it.
constexpr double near_enough = 0.85;

}  // namespace

RunSizer::RunSizer(core::Node document, topology::Node node, Wanted wanted, const Goals& goals)
    : document_(std::move(document)), node_(std::move(node)), wanted_(std::move(wanted)), goals_(goals) {
  if (const core::Node* fixed = job().written_at("gpus")) {
    sizes_ = {static_cast<int>(std::clamp<std::int64_t>(core::parse_count(fixed->text), 1, core::most_gpus))};
    run_at(sizes_.front());
  } else {
    sizes_ = usual_job_sizes(node_.gpus);
    approach_deadline();
  }
  for (const auto& [gpus, run] : runs_) {
    if (run && is_on_time(&*run)) thrifty_.push_back(&*run);
  }
}

std::optional<int> RunSizer::batch_at(int gpus) const {
  const core::Node* batch = job().written_at("batch.global");
  const auto written =
      batch != nullptr ? std::optional(static_cast<int>(core::parse_count(batch->text, true))) : std::nullopt;
  const std::vector<int>& range = wanted_.terms.batch;
  return range.empty() ? written : batch_for(gpus, range[0], range[1], written.value_or(range[0]));
}

/// Where the batch lacks a size's odd factor, only a pipeline can take it, which seldom pays.
int RunSizer::divisible_size(double least) const {
  const auto found = std::ranges::find_if(sizes_, [&](int gpus) {
    const int nodes = gpus / node_.gpus;
    const int odd = nodes >> std::countr_zero(static_cast<unsigned>(nodes));
    return gpus >= least && (odd == 3 || batch_at(gpus).value_or(odd) % odd == 0);
  });
  return found != sizes_.end() ? *found : sizes_.back();
}

double RunSizer::first_guess() const {
  if (modelled_kind(job()) != "training") return 1;
  const OpenScenario open = open_layouts(trial_of(document_, wanted_.index, 1), true);
  const sim::Job& opened = open.scenario.jobs.front();
  if (!opened.trains_transformer()) return 1;

  const FlopRate rate = guessed_mfu * node_.gpu.peak.of(opened.training().precision);
  const double parameters = static_cast<double>(workloads::parameters(opened.training().model));
  return std::max(opened.work().trained().work / (rate * *wanted_.terms.deadline),
                  parameters * guessed_state / node_.gpu.memory);
}

bool RunSizer::is_on_time(const SizedRun* run) const {
  return run != nullptr && run->booked <= *wanted_.terms.deadline;
}

void RunSizer::approach_deadline() {
  int gpus = divisible_size(first_guess());
  for (int tried = 0; tried < most_sizes_tried && !runs_.contains(gpus); ++tried) {
    const SizedRun* run = run_at(gpus);
    if (run == nullptr) {
      if (runs_.rbegin()->first > gpus && is_on_time(run_at(runs_.rbegin()->first))) return;
      // It may have failed for its odd factor, which doubling would keep.
      gpus = divisible_size(1.0 * node_.gpus * std::bit_ceil(static_cast<unsigned>(gpus / node_.gpus + 1)));
      continue;
    }
    const double share = run->booked / *wanted_.terms.deadline;
    if (share <= 1 && share > near_enough) return;
    gpus = divisible_size(share > 1 ? gpus * share : gpus * std::max(share, 0.25));
  }
}

std::vector<const SizedRun*> RunSizer::up_to(int gpus) {
  std::vector<const SizedRun*> found = thrifty_;
  const auto add = [&](std::vector<int>::iterator size) {
    if (const SizedRun* run = run_at(*size); is_on_time(run)) found.push_back(run);
  };
  for (const int most : {gpus, gpus / 2}) {
    auto size =
        std::ranges::partition_point(sizes_, [&](int each) { return nodes_held(node_, each) * node_.gpus <= most; });
    if (size == sizes_.begin() || thrifty_.empty() || *--size <= thrifty_.front()->gpus) continue;
    if (most == gpus) add(size);
    while (divisible_size(*size) != *size && size != sizes_.begin()) --size;
    add(size);
  }
  return found;
}

const SizedRun* RunSizer::run_at(int gpus) {
  const auto [found, is_new] = runs_.try_emplace(gpus);
  try {
    if (is_new) found->second = simulate(gpus);
  } catch (const core::InputError& error) {
    last_fault_ = error.what();
  }
  return found->second ? &*found->second : nullptr;
}

SizedRun RunSizer::simulate(int gpus) const {
  core::Node trial = trial_of(document_, wanted_.index, nodes_held(node_, gpus));
  core::Node& sized = trial.find("jobs")->children.front();
  core::assign(sized, fmt::format("gpus={}", gpus));
  if (!wanted_.terms.batch.empty()) core::assign(sized, fmt::format("batch.global={}", *batch_at(gpus)));

  std::string layout;
  if (const OpenScenario open = open_layouts(trial, goals_.search_layouts); !open.jobs.empty()) {
    const sim::Job& opened = open.scenario.jobs.front();
    const LayoutRanking ranking = search_layouts(open.scenario, opened, open.jobs.front().choices, 1);
    if (ranking.layouts.empty()) throw core::InputError(sized.where, explain_no_layout(open.scenario, opened, ranking));
    write_layout(ranking.layouts.front().layout, opened.training().global_batch(), sized);
    layout = fmt::format("{}, batch {}", describe(ranking.layouts.front().layout),
                         core::grouped(opened.training().global_batch()));
  }

  const sim::Scenario scenario = sim::resolve_scenario(trial);
  const core::Json summary = sim::summarise(scenario, sim::run_campaign(scenario, false));
  if (summary["feasible"] == false) throw core::InputError(sized.where, summary["infeasible_because"][0]);

  const core::Json& ran = summary["jobs"][0];
  SizedRun run{result_of_trial(trial, scenario, summary), Seconds(ran["duration_s"].get<double>())};
  const Seconds assured =
      goals_.limits.chance ? FinishTime(summary, {run.expected}).at_chance(*goals_.limits.chance) : run.expected;
  run.layout = layout;
  run.booked = Seconds(std::ceil(std::max(assured, run.expected).value() * booking_margin));
  run.goodput = ran.value("goodput", 1.0);
  run.tokens = ran.value("tokens", 0.0);
  return run;
}

std::string RunSizer::objection() const {
  const SizedRun* fastest = nullptr;
  for (const auto& [gpus, run] : runs_) {
    if (run && (fastest == nullptr || run->booked < fastest->booked)) fastest = &*run;
  }
  if (fastest == nullptr) return fmt::format("{} cannot run: {}", wanted_.terms.job, last_fault_);
  return fmt::format("{} misses its deadline of {}: at best it needs {}, on {}", wanted_.terms.job,
                     core::spoken(*wanted_.terms.deadline), core::spoken(fastest->booked),
                     core::counted(fastest->gpus, "GPU"));
}

}  // namespace racktwin::plan
