#include "plan/capacity/plan_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <vector>

#include "core/settings/settings.hpp"
#include "core/spoken.hpp"
#include "core/text.hpp"
#include "plan/batch/figures.hpp"

namespace racktwin::plan {
namespace {

using core::Json;

/// A stored plan may have only the peak of its run.
const char* power_key(const Json& design) { return design.contains("design_kw") ? "design_kw" : "peak_kw"; }

core::Names stage_cells(const Json& stage) {
  const Json& buy = stage.at("buy");
  const Json& life = stage.at("over_its_life");
  core::Names switches;
  for (const Json& count : buy.at("switches_by_tier")) switches.push_back(core::grouped(count));
  return {stage.at("order_by"),
          stage.at("in_service"),
          core::grouped(stage.at("nodes")),
          "+" + core::grouped(buy.at("nodes")),
          core::join(switches, " + "),
          core::grouped(buy.at("cables")),
          core::spoken(Dollars(buy.at("capex"))),
          sim::spoken_figure(power_key(stage), stage.at(power_key(stage))),
          core::spoken(Dollars(life.at("own"))),
          life.contains("rent") ? core::spoken(Dollars(life["rent"])) : "",
          life.contains("reserve") ? core::spoken(Dollars(life["reserve"])) : "",
          life.value("cheaper", "")};
}

core::Names purchase_cells(const Json& design) {
  const auto money = [&](const char* key) { return core::spoken(Dollars(design.at(key))); };
  return {design.at("label"),
          money("cost"),
          money("npv"),
          money("npv_low") + " to " + money("npv_high"),
          fmt::format("{:.0f}%", 100 * design.at("best_share").get<double>()),
          money("per_gpu_hour"),
          sim::spoken_figure("design_kw", design.at("design_kw")),
          sim::spoken_figure("racks", design.at("racks")),
          design.at("scenario")};
}

core::Names design_cells(const Json& design) {
  if (design.contains("npv")) return purchase_cells(design);
  core::Names cells{design.at("label"), core::spoken(Dollars(design.at("cost")))};
  for (const char* key : {"duration_s", "energy_kwh", "carbon_kg", power_key(design), "racks"})
    cells.push_back(sim::spoken_figure(key, design.at(key)));
  if (design.contains("deadline_chance"))
    cells.push_back(fmt::format("{:.0f}%", 100 * std::min(0.99, design["deadline_chance"].get<double>())));
  cells.push_back(design.at("scenario"));
  return cells;
}

}  // namespace

std::vector<core::Names> plan_table(const Json& plan, std::size_t most) {
  std::vector<core::Names> rows;
  if (plan.contains("stages")) {
    rows.push_back({"order by", "in service", "nodes", "new", "switches by tier", "cables", "price", "power", "own",
                    "rent", "reserve", "cheaper"});
    for (const Json& stage : plan["stages"]) rows.push_back(stage_cells(stage));
    return rows;
  }
  for (const Json& design : plan.at("front")) {
    if (rows.size() < most) rows.push_back(design_cells(design));
  }
  for (const Json& remedy : plan.at("remedies")) rows.push_back(design_cells(remedy.at("design")));
  if (rows.empty()) return rows;
  core::Names header{"design", "cost", "time", "energy", "CO2e", "power", "racks", "on time", "file"};
  if (rows.front().size() < header.size()) std::erase(header, "on time");
  if (plan.contains("purchase"))
    header = {"design", "price", "present value", "likely", "wins", "a GPU-hour", "power", "racks", "file"};
  rows.insert(rows.begin(), header);
  return rows;
}

}  // namespace racktwin::plan
