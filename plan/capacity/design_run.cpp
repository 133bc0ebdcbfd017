#include "plan/capacity/design_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/text.hpp"
#include "plan/batch/figures.hpp"
#include "plan/capacity/risk.hpp"
#include "sim/campaign/campaign.hpp"
#include "sim/result/summary.hpp"
#include "topology/hall/floor.hpp"

namespace racktwin::plan {
namespace {

constexpr int least_draws = 33;
constexpr const char* work_cell = ".work";
constexpr const char* assumptions_cell = ".assumptions";

bool draws_faults(const sim::Scenario& scenario) {
  return std::ranges::any_of(core::sequence(scenario.pool_count()),
                             [&](int pool) { return scenario.pool(pool).failures.draws_faults(); });
}

/// The lengths of the runs, by their `failures.seed`. Leaves the scenario with the median's.
std::vector<Seconds> draw_lengths(sim::Scenario& scenario, sim::StepCache& steps) {
  const int replicas = std::exchange(scenario.replicas, 1);
  auto seeds = core::sequence(std::max(least_draws, replicas));
  std::vector<Seconds> lengths;
  for (const int seed : seeds) {
    scenario.failures.seed = seed;
    lengths.push_back(sim::run_campaign(scenario, false, steps).ledger.duration);
  }

  std::ranges::stable_sort(seeds, {}, [&](int seed) { return lengths[seed]; });
  scenario.failures.seed = seeds[seeds.size() / 2];
  scenario.replicas = replicas;
  return lengths;
}

core::Json plan_figures(const Goals& goals, const core::Json& summary, const std::vector<Seconds>& lengths) {
  const auto figure = [&](const char* key) { return figure_at(summary, key).value_or(0); };
  const double rest_of_price =
      goals.cost == CostBasis::buy ? figure("cost.capex") - figure("cost.breakdown.capital") : 0;
  core::Json own{{"cost", figure("cost.total") + rest_of_price},
                 {"carbon_kg", figure("carbon.operational_kg") + figure("carbon.embodied_kg")},
                 {"racks", figure("fabric.node_racks") + figure("fabric.switch_racks")}};

  if (goals.limits.deadline) {
    const FinishTime finish(summary, lengths);
    own["deadline_chance"] = finish.chance_within(*goals.limits.deadline);
    if (goals.limits.chance) own["assured_s"] = finish.at_chance(*goals.limits.chance).value();
  }
  for (const core::Json& job : summary["jobs"]) {
    for (const std::string key : {"first_token_s", "next_token_s"}) {
      if (const auto time = figure_at(job, key + ".p99")) own[key] = std::max(own.value(key, 0.0), *time);
    }
  }
  return own;
}

/// A queue that grows passes any limit on latency, however short the simulated load is.
void require_sustained_load(const core::Json& summary, Row& row) {
  for (const core::Json& job : summary["jobs"]) {
    if (job.value("keeps_up", true) || row.status != Status::ok) continue;
    row.status = Status::infeasible;
    row.reason = fmt::format("{} cannot sustain its rate of requests, and so meets no limit on latency",
                             job["name"].get<std::string>());
  }
}

}  // namespace

Row run_design(sim::Scenario& scenario, const Goals& goals, sim::StepCache& steps) {
  const bool is_drawn = draws_faults(scenario);
  std::vector<Seconds> lengths = is_drawn ? draw_lengths(scenario, steps) : std::vector<Seconds>{};
  const sim::Campaign campaign = sim::run_campaign(scenario, false, steps);
  if (!is_drawn) lengths = {campaign.ledger.duration};

  core::Json summary = sim::summarise(scenario, campaign);
  summary["plan"] = plan_figures(goals, summary, lengths);
  summary["plan"]["floor_m2"] = floor_area(scenario).value();
  if (is_drawn) summary["plan"]["fault_seed"] = *scenario.failures.seed;

  Row row = row_of(summary);
  add_hidden_cells(work_of(summary), summary["assumptions"], row);
  if (goals.limits.first_token || goals.limits.next_token) require_sustained_load(summary, row);
  return row;
}

SquareMetres floor_area(const sim::Scenario& scenario) {
  SquareMetres area;
  for (int pool = 0; pool < scenario.pool_count(); ++pool) area += scenario.pool(pool).floor->area;
  return area;
}

void add_hidden_cells(const Work& work, const core::Json& assumptions, Row& row) {
  row.add(work_cell, core::trim(core::to_text(work, -1)));
  row.add(assumptions_cell, core::trim(core::to_text(assumptions, -1)));
}

Work work_in(const Row& row) { return core::Json::parse(row.cell(work_cell)); }

core::Json assumptions_in(const Row& row) { return core::Json::parse(row.cell(assumptions_cell)); }

}  // namespace racktwin::plan
