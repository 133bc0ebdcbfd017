#include "plan/capacity/growth.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/outputs/markup.hpp"
#include "core/spoken.hpp"
#include "plan/accounts/cash_flow.hpp"
#include "plan/batch/figures.hpp"
#include "plan/capacity/steady_year.hpp"
#include "sim/result/assumptions.hpp"
#include "sim/result/summary.hpp"
#include "topology/hall/floor.hpp"
#include "topology/shapes/host_list.hpp"

namespace racktwin::plan {
namespace {

using core::Json;
using core::Node;

constexpr std::array unplanned_sections{"jobs", "scheduler", "replicas", "pools", "wan", "known_lengths"};

struct GrowthStage {
  Seconds from;
  int nodes = 0;
};

std::vector<GrowthStage> stages_for(const Forecast& forecast, const Demand& demand, int gpus_per_node, int least) {
  std::vector<GrowthStage> stages;
  for (Seconds from; from < demand.horizon - day; from += demand.every) {
    const double peak = std::max(forecast.at(from), forecast.at(std::min(from + demand.every, demand.horizon)));
    const double needed = std::ceil(peak / demand.utilization / gpus_per_node - 1e-9);
    const int before = stages.empty() ? least : stages.back().nodes;
    const double nodes =
        std::min<double>(before + std::ceil(std::max(0.0, needed - before) / demand.block) * demand.block,
                         std::max(before, demand.most_nodes.value_or(1 << 30)));
    if (nodes > topology::most_nodes)
      throw core::InputError({{{},
                               "plan.growth",
                               fmt::format("the demand needs more than {} nodes; set most_nodes or a shorter horizon",
                                           core::grouped(topology::most_nodes))}});
    if (stages.empty() || nodes > before) stages.push_back({from, static_cast<int>(nodes)});
  }
  return stages;
}

/// A year of the cluster, idle and full. Its costs at other loads lie on the line between them.
struct YearOfUse {
  Json idle = Json::object();
  Json full = Json::object();
  SquareMetres floor;

  [[nodiscard]] double figure(const std::string& key) const { return figure_at(full, key).value_or(0); }
  [[nodiscard]] double cost_with(double busy_gpus) const {
    return full.empty() ? 0
                        : std::lerp(idle["cost"]["total"].get<double>(),
                                    figure("cost.total") * (year / Seconds(figure("duration_s"))),
                                    busy_gpus / figure("cluster.gpus"));
  }
};

YearOfUse year_of(Node document) {
  for (const char* key : unplanned_sections) document.erase(key);
  const SteadyYear steady(std::move(document));
  return {steady.with({}), steady.with({steady.hardware().cluster.gpus()}), steady.hardware().floor->area};
}

/// Over the life of the stage's hardware. Past the horizon, demand stays as it is there.
Json own_or_rent(const GrowthStage& stage, const YearOfUse& before, const YearOfUse& after, const Forecast& forecast,
                 const Demand& demand, const sim::Scenario& base) {
  const Seconds life = base.economics.hardware_life;
  const int days = static_cast<int>(std::ceil(life / day));
  double own = 0;
  Seconds served;
  for (int passed = 0; passed < days; ++passed) {
    const double wanted = forecast.at(std::min(stage.from + life * ((passed + 0.5) / days), demand.horizon));
    const auto busy = [&](const YearOfUse& use) {
      return std::min(wanted, demand.utilization * use.figure("cluster.gpus"));
    };
    own += (after.cost_with(busy(after)) - before.cost_with(busy(before))) * (life / year) / days;
    served += (busy(after) - busy(before)) * life / days;
  }
  Json offer{{"gpu_hours", served / hour}, {"own", own}};
  double least = own;
  for (const auto& [key, rate] :
       {std::pair{"rent", base.cluster.node.gpu.on_demand}, {"reserve", base.cluster.node.gpu.reserved}}) {
    if (rate == Rent{}) continue;
    const double price = (rate * served).value();
    offer[key] = price;
    if (price < least || !offer.contains("cheaper")) offer["cheaper"] = price < least ? key : "own";
    least = std::min(least, price);
  }
  return offer;
}

Json purchases(const YearOfUse& before, const YearOfUse& after) {
  const auto added = [&](const std::string& key) { return after.figure(key) - before.figure(key); };
  Json bought{{"nodes", std::llround(added("cluster.nodes"))},
              {"spares", std::llround(added("cluster.spares"))},
              {"switches_by_tier", Json::array()},
              {"cables", std::llround(added("fabric.cables"))},
              {"capex", added("cost.capex")}};
  for (std::size_t tier = 0; tier < after.full["fabric"]["switches_by_tier"].size(); ++tier)
    bought["switches_by_tier"].push_back(std::llround(added(fmt::format("fabric.switches_by_tier.{}", tier))));
  return bought;
}

/// Each year pays for the stage that is in service at its middle, and rents what that has no room for.
CashFlow growth_cash_flow(const std::vector<GrowthStage>& stages, const std::vector<YearOfUse>& uses,
                          const Forecast& forecast, const Demand& demand, const Books& books, Rent on_demand) {
  std::vector<Outlay> outlays;
  for (Outlay so_far; const YearOfUse& use : uses) {
    const Dollars plant(use.figure("cost.capex_breakdown.plant"));
    const Dollars hardware = Dollars(use.figure("cost.capex")) - plant;
    outlays.push_back({stages[outlays.size()].from, hardware - so_far.hardware, plant - so_far.plant});
    so_far = {{}, hardware, plant};
  }

  std::vector<RunningYear> running;
  for (int number = 1; number <= books.years(); ++number) {
    const Seconds middle = (number - 1 + books.share_of_year(number) / 2) * year;
    const YearOfUse& use = uses[std::ranges::upper_bound(stages, middle, {}, &GrowthStage::from) - stages.begin() - 1];
    const double gpus = use.figure("cluster.gpus");
    const double busy = std::min(forecast.at(middle), demand.utilization * gpus);
    running.push_back(
        {Dollars(std::lerp(utilities_a_year(use.idle).value(), utilities_a_year(use.full).value(), busy / gpus)),
         (forecast.at(middle) - busy) * on_demand * year, static_cast<int>(gpus),
         use.figure("energy.it_capacity_kw") * kilowatt, use.floor});
  }
  return cash_flow_of(outlays, running, books);
}

/// Plans count years of 365 days, and a calendar has leap days besides.
std::string date_after(core::Instant start, Seconds time) {
  return core::to_iso(start + time * (365.25 / 365) + day / 2).substr(0, 10);
}

core::Names idle_keys_of(const Node& document, const sim::Scenario& base) {
  core::Names said;
  for (const std::string key : unplanned_sections) {
    if (document.written_at(key) != nullptr)
      said.push_back(key + ": has no effect on a plan of growth, which serves its demand with the main cluster alone");
  }
  if (base.failures.draws_faults())
    said.emplace_back("failures: only sizes the spares of a plan of growth, whose demand already holds its faults");
  return said;
}

std::string describe(const Forecast& forecast) {
  const std::string growth = forecast.trend == Trend::linear ? fmt::format("{:+.0f} GPUs", forecast.yearly)
                                                             : fmt::format("{:+.0f}%", 100 * forecast.yearly);
  return fmt::format(
      "Demand starts at {} busy GPUs and changes by {} a year{}.", core::grouped(std::llround(forecast.now)), growth,
      forecast.start
          ? fmt::format("; that trend explains {} of the history's variance", core::percent(forecast.explained))
          : "");
}

}  // namespace

PlanResult plan_growth(Node document, const Demand& demand, const AccountTerms& terms) {
  Node hardware = document;
  hardware.erase("jobs");
  hardware.erase("scheduler");
  const sim::Scenario base = sim::resolve_scenario(hardware);
  Forecast forecast = forecast_of(demand);
  if (!forecast.start && !demand.gpus) forecast.now = base.cluster.gpus() * demand.utilization;
  const core::Instant today = *core::midnight(core::date_of(Seconds(static_cast<double>(std::time(nullptr)))));
  const core::Instant start = base.start.value_or(std::max(forecast.start.value_or(today), today + demand.lead_time));
  forecast.now = forecast.at(start - forecast.start.value_or(start));
  const auto stages = stages_for(forecast, demand, base.cluster.node.gpus, base.cluster.nodes);
  PlanResult plan{{{"format_version", sim::format_version},
                   {"name", base.name},
                   {"feasible", true},
                   {"verdict", ""},
                   {"reasons", {describe(forecast)}},
                   {"forecast",
                    {{"trend", core::name_of(forecast.trend)},
                     {"gpus", forecast.now},
                     {"yearly", forecast.yearly},
                     {"horizon_s", demand.horizon.value()},
                     {"utilization", demand.utilization}}}}};
  core::assign(document, fmt::format("cluster.wired_for={}", stages.back().nodes));
  YearOfUse before;
  std::vector<YearOfUse> uses;
  for (const GrowthStage& stage : stages) {
    core::assign(document, fmt::format("cluster.nodes={}", stage.nodes));
    const YearOfUse after = uses.emplace_back(year_of(document));
    const std::string file = fmt::format("designs/stage-{}.yaml", plan.files.size() + 1);
    document.put("name", Node::scalar(fmt::format("{} with {}", base.name, core::counted(stage.nodes, "node"))));
    plan.files.emplace_back(file, core::to_yaml(document));
    plan.summary["stages"].push_back({{"order_by", date_after(start - demand.lead_time, stage.from)},
                                      {"in_service", date_after(start, stage.from)},
                                      {"start_s", stage.from.value()},
                                      {"nodes", stage.nodes},
                                      {"gpus", after.full["cluster"]["gpus"]},
                                      {"peak_kw", after.figure("energy.peak_kw")},
                                      {"design_kw", after.figure("energy.design_kw")},
                                      {"buy", purchases(before, after)},
                                      {"over_its_life", own_or_rent(stage, before, after, forecast, demand, base)},
                                      {"scenario", file}});
    if (after.full["feasible"] == false) plan.summary["feasible"] = false;
    before = after;
  }
  plan.summary["verdict"] =
      fmt::format(fmt::runtime(plan.summary["feasible"] == true
                                   ? "Grow to {} in {}, for {} in all; no cable is ever moved."
                                   : "The demand needs {} in {}, for {} in all, and that is not feasible here."),
                  core::counted(stages.back().nodes, "node"), core::counted(std::ssize(stages), "stage"),
                  core::spoken(Dollars(before.figure("cost.capex"))));
  if (const double unmet = forecast.at(demand.horizon) - demand.utilization * before.figure("cluster.gpus"); unmet >= 1)
    plan.summary["reasons"].push_back(
        fmt::format("At the horizon, {} busy GPUs find no room under most_nodes, and must be rented.",
                    core::grouped(std::llround(unmet))));
  const Books books{demand.horizon, terms, base.economics};
  const CashFlow flow = growth_cash_flow(stages, uses, forecast, demand, books, base.cluster.node.gpu.on_demand);
  plan.summary["npv"] = present_value(flow, books).value();
  plan.summary["cash_flow"] = as_json(flow);
  plan.files.emplace_back("cash_flow.csv", core::csv_of(plan.summary["cash_flow"]));
  plan.summary["reasons"].push_back(fmt::format("All that it spends in {} has a present value of {}.",
                                                core::spoken(demand.horizon),
                                                core::spoken(present_value(flow, books))));
  plan.summary["warnings"] = idle_keys_of(document, base);
  for (const std::string warning : plan.summary["warnings"]) plan.summary["reasons"].push_back(warning + ".");
  for (const Json& entry : before.full["assumptions"]) {
    if (entry["key"] != "known_lengths.gpu") plan.summary["assumptions"].push_back(entry);
  }
  if (plan.summary.contains("assumptions"))
    plan.summary["reasons"].push_back(
        fmt::format("It assumes {}.", sim::assumptions_line(plan.summary["assumptions"], 4)));
  for (const std::string warning : before.full["warnings"])
    plan.summary["reasons"].push_back(fmt::format("A year of the last stage at full load warns: {}.", warning));
  plan.files.emplace_back("plan.json", core::to_text(plan.summary));
  return plan;
}

}  // namespace racktwin::plan
