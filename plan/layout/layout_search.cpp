#include "plan/layout/layout_search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <memory>
#include <queue>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/spoken.hpp"
#include "plan/layout/step_floor.hpp"
#include "sim/scenario/job_step.hpp"
#include "workloads/training/fit_advice.hpp"
#include "workloads/training/memory.hpp"

namespace racktwin::plan {
namespace {

/// A layout and the least that its step can take, as far as it has been looked into.
struct Candidate {
  Seconds floor;
  Layout layout;
  enum class Floor { by_stage, by_streams, by_sketch, by_path } reached = Floor::by_stage;
  Bytes memory;  // Known from the third on.

  auto operator<=>(const Candidate&) const = default;
};

/// Of layouts that take the same time, the one that needs less memory is the safer.
auto rank_of(const RankedLayout& ranked) { return std::tie(ranked.step->time, ranked.peak_memory, ranked.layout); }

/// The GPUs that the job takes under each layout, with the floors that hold there. Most layouts share theirs.
class Placements {
 public:
  explicit Placements(const sim::Scenario& scenario) : scenario_(scenario) {}

  StepFloor& of(const sim::Job& job) {
    const sim::Placement wanted = job.grouped_placement();
    StepFloor*& known = by_groups_[{wanted.tensor_group, wanted.widest_group}];
    if (known != nullptr) return *known;

    const auto [found, is_new] =
        by_gpus_.try_emplace(sim::place(*job.gpus, wanted, scenario_.cluster, {}, scenario_.seed));
    if (is_new) found->second = std::make_unique<StepFloor>(scenario_, found->first);
    known = found->second.get();
    return *known;
  }

 private:
  const sim::Scenario& scenario_;
  std::map<std::pair<int, int>, StepFloor*> by_groups_;
  std::map<std::vector<int>, std::unique_ptr<StepFloor>> by_gpus_;
};

RankedLayout smallest_of(const std::vector<Layout>& layouts, workloads::Training training, StepFloor& floor) {
  RankedLayout smallest{.peak_memory = Bytes(HUGE_VAL)};
  for (const Layout& layout : layouts) {
    adopt(layout, training);
    if (floor.memory(training) >= smallest.peak_memory) continue;
    if (const Bytes needed = workloads::peak(workloads::memory_by_stage(training)); needed < smallest.peak_memory)
      smallest = {layout, needed};
  }
  return smallest;
}

/// Under a pipeline, ZeRO 2 only adds a reduction for every micro-batch to ZeRO 1, so it counts where that does not
/// fit.
bool shards_needlessly(Layout layout, const std::vector<Layout>& layouts, workloads::Training training,
                       Bytes capacity) {
  if (layout.pipeline == 1 || std::exchange(layout.zero, 1) != 2 || std::ranges::find(layouts, layout) == layouts.end())
    return false;
  adopt(layout, training);
  return workloads::peak(workloads::memory_by_stage(training)) <= capacity;
}

/// Layouts that differ only in ZeRO come in a row, and have the same first floor.
std::vector<Candidate> roughly_fitting(sim::Job& job, const std::vector<Layout>& layouts, Bytes capacity,
                                       Placements& placements) {
  std::vector<Candidate> found;
  for (const Layout& layout : layouts) {
    adopt(layout, job.training());
    StepFloor& floor = placements.of(job);
    if (floor.memory(job.training()) > capacity) continue;

    Layout last = found.empty() ? Layout{.micro = 0} : found.back().layout;
    last.zero = layout.zero;
    found.push_back({last == layout ? found.back().floor : floor.by_stage(job.training()), layout});
  }
  return found;
}

LayoutRanking rank_layouts(const sim::Scenario& scenario, sim::Job& job, const std::vector<Layout>& layouts, int count,
                           Bytes capacity) {
  Placements placements(scenario);
  std::priority_queue open(std::greater<>(), roughly_fitting(job, layouts, capacity, placements));

  LayoutRanking ranking{.evaluated = core::count_of(layouts)};
  auto& best = ranking.layouts;
  while (!open.empty() && (core::count_of(best) < count || open.top().floor <= best.back().step->time)) {
    const Candidate next = open.top();
    open.pop();
    adopt(next.layout, job.training());
    StepFloor& floor = placements.of(job);
    if (next.reached == Candidate::Floor::by_stage) {
      open.push({floor.by_streams(job.training()), next.layout, Candidate::Floor::by_streams});
      continue;
    }
    if (next.reached == Candidate::Floor::by_streams) {
      const Bytes needed = workloads::peak(workloads::memory_by_stage(job.training()));
      if (needed <= capacity && !shards_needlessly(next.layout, layouts, job.training(), capacity))
        open.push({floor.by_sketch(job.training()), next.layout, Candidate::Floor::by_sketch, needed});
      continue;
    }
    if (next.reached == Candidate::Floor::by_sketch) {
      open.push({floor.by_path(job.training()), next.layout, Candidate::Floor::by_path, next.memory});
      continue;
    }

    ++ranking.simulated;
    best.push_back({next.layout, next.memory, std::make_shared<sim::StepOutcome>(floor.simulate(job.training())),
                    floor.placement()});
    std::ranges::sort(best, {}, rank_of);
    best.resize(std::min(core::count_of(best), count));
  }
  if (best.empty() && !layouts.empty()) ranking.smallest = smallest_of(layouts, job.training(), placements.of(job));
  return ranking;
}

}  // namespace

LayoutRanking search_layouts(const sim::Scenario& whole, sim::Job job, const LayoutChoices& choices, int count) {
  const sim::Scenario& scenario = whole.home_of(job);
  if (scenario.fidelity != sim::Fidelity::folded) {  // The floors hold for `folded`, and `full` would take hours.
    sim::Scenario folded = scenario;
    folded.fidelity = sim::Fidelity::folded;
    return search_layouts(folded, job, choices, count);
  }
  job.training().batch.global = job.training().global_batch();
  const int domain = scenario.cluster.node.gpus * scenario.cluster.domain_nodes();
  const Bytes memory = scenario.cluster.node.gpu.memory;

  const Bytes safe = workloads::safe_memory_share * memory;

  LayoutRanking ranking = rank_layouts(scenario, job, layouts_of(job.training(), choices, domain), count, safe);
  if (!ranking.layouts.empty() || !choices.tensor.empty()) return ranking;
  return rank_layouts(scenario, job, layouts_of(job.training(), choices, *job.gpus), count, safe);
}

std::string explain_no_layout(const sim::Scenario& scenario, const sim::Job& job, const LayoutRanking& ranking) {
  if (!ranking.smallest) {
    return fmt::format(
        "no layout divides {} sequences among {}; choose a batch.global and a GPU count with more factors in common, "
        "or allow more layouts",
        core::grouped(job.training().global_batch()), core::counted(*job.gpus, "GPU"));
  }
  return fmt::format(
      "no layout of {} fits on {} of {} with a tenth to spare: the smallest ({}) needs {}; use more GPUs or larger "
      "ones",
      job.name, core::counted(*job.gpus, "GPU"), core::spoken(scenario.home_of(job).cluster.node.gpu.memory),
      describe(ranking.smallest->layout), core::spoken(ranking.smallest->peak_memory));
}

}  // namespace racktwin::plan
