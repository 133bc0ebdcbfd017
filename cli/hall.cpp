#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <nlohmann/json.hpp>
#include <optional>

#include "cli/commands.hpp"
#include "cli/load.hpp"
#include "cli/terminal.hpp"
#include "core/outputs/output_folder.hpp"
#include "core/spoken.hpp"
#include "sim/result/hall_summary.hpp"

namespace racktwin::cli {
namespace {

using core::Json;

std::string kilowatts(double value) { return value > 0 ? core::spoken(value * kilowatt) : ""; }
std::string money(const Json& value) { return core::spoken(Dollars(value.get<double>())); }

/// Entries that agree in `key`, in the order of the first of each.
std::vector<std::pair<std::string, std::vector<Json>>> grouped_by(const Json& list,
                                                                  const std::function<std::string(const Json&)>& key) {
  std::vector<std::pair<std::string, std::vector<Json>>> groups;
  for (const Json& entry : list) {
    auto group = std::ranges::find(groups, key(entry), [](const auto& each) { return each.first; });
    if (group == groups.end()) group = groups.insert(group, {key(entry), {}});
    group->second.push_back(entry);
  }
  return groups;
}

double sum_of(const std::vector<Json>& entries, const char* key) {
  double sum = 0;
  for (const Json& entry : entries) sum += entry.value(key, 0.0);
  return sum;
}

double most_of(const std::vector<Json>& entries, const char* key) {
  double most = 0;
  for (const Json& entry : entries) most = std::max(most, entry.value(key, 0.0));
  return most;
}

std::string racks_text(const Json& summary) {
  std::vector<Cells> rows{{"racks", "count", "power", "densest", "heaviest"}};
  if (summary.contains("swing")) rows[0].insert(rows[0].end(), {"busiest", "hottest GPU"});
  for (const auto& [kind, racks] : grouped_by(summary["racks"], [](const Json& rack) { return rack["kind"]; })) {
    Cells& row = rows.emplace_back(Cells{kind, core::grouped(std::ssize(racks)), kilowatts(sum_of(racks, "design_kw")),
                                         kilowatts(most_of(racks, "design_kw")),
                                         fmt::format("{:.0f} kg", most_of(racks, "weight_kg"))});
    if (const double hottest = most_of(racks, "gpu_c"); hottest > 0)
      row.insert(row.end(), {kilowatts(most_of(racks, "peak_kw")), fmt::format("{:.0f} °C", hottest)});
    row.resize(rows[0].size());
  }
  return aligned(rows, "lrrrrrr", 2);
}

std::string cables_text(const Json& summary) {
  std::vector<Cells> rows{{"cables", "count", "longest"}};
  const auto kind_of = [](const Json& run) {
    return run["network"].get<std::string>() + ", " + run["medium"].get<std::string>();
  };
  for (const auto& [kind, runs] : grouped_by(summary["cables"], kind_of))
    rows.push_back(
        {kind, core::grouped(std::llround(sum_of(runs, "count"))), fmt::format("{:g} m", most_of(runs, "length_m"))});
  return rows.size() > 1 ? "\n" + aligned(rows, "lrr", 2) : "";
}

std::string chain_text(const Json& summary) {
  std::vector<Cells> rows{
      {"at " + summary["redundancy"].get<std::string>(), "count", "capacity", "load", "fullest", "stranded"}};
  for (const char* list : {"power_chain", "cooling"}) {
    for (const auto& [level, parts] : grouped_by(summary[list], [](const Json& part) { return part["level"]; })) {
      double fullest = 0;
      for (const Json& part : parts)
        fullest = std::max(fullest, part["design_kw"].get<double>() / part["capacity_kw"].get<double>());
      rows.push_back({level, core::grouped(std::ssize(parts)), kilowatts(sum_of(parts, "capacity_kw")),
                      kilowatts(sum_of(parts, "design_kw")), core::percent(fullest),
                      kilowatts(summary["stranded_kw"][level])});
    }
  }
  return aligned(rows, "lrrrrr", 2);
}

std::string order_text(const Json& summary) {
  std::vector<Cells> rows{{"for", "item", "count", "price"}};
  for (const Json& line : summary["bill"])
    rows.push_back({line["part"], line["item"], core::grouped(line["count"]), money(line["price"])});
  rows.push_back({bold("total"), "", "", bold(money(summary["price"]))});
  return aligned(rows, "llrr", 2);
}

std::string swing_text(const Json& swing) {
  if (swing.value("meter_kw", 0.0) == 0) return "";
  return fmt::format(
      "\nThe meter swings by {} within a step. Over the run, a floor under the GPUs' power would burn {} for {}.\n"
      "Batteries would cost {} to buy, and lose {} of energy.\n",
      kilowatts(swing["meter_kw"]), core::spoken(swing["floor_kwh"].get<double>() * kilowatt_hour),
      money(swing["floor_cost"]), money(swing["battery_price"]), money(swing["battery_loss_cost"]));
}

std::string hall_text(const Json& summary) {
  std::string text = fmt::format(
      "{}: {} on {} m², for {}\n", bold(summary["name"]), core::counted(std::ssize(summary["racks"]), "rack"),
      core::grouped(std::llround(summary["floor_m2"].get<double>())), money(summary["price"]));
  for (const std::string reason : summary["infeasible_because"]) text += alarming("  Infeasible: " + reason) + "\n";
  return text + "\n" + racks_text(summary) + cables_text(summary) + "\n" + chain_text(summary) + "\n" +
         order_text(summary) + (summary.contains("swing") ? swing_text(summary["swing"]) : "");
}

}  // namespace

ExitStatus hall(const HallOptions& options) {
  const sim::Scenario scenario = options.runs ? load(options.scenario) : load_hardware(options.scenario);
  if (!options.out.empty()) core::check_replaceable(options.out, core::FolderKind::hall, core::Inputs::so_far());

  const auto run = options.runs ? std::optional(sim::run_campaign(scenario, false)) : std::nullopt;
  const Json summary = sim::summarise_hall(scenario, run ? &*run : nullptr);
  if (!options.out.empty()) core::write_folder(options.out, core::FolderKind::hall, sim::hall_files(scenario, summary));

  print(options.scenario.json ? core::to_text(summary) : hall_text(summary));
  warn(scenario.warnings);
  return summary["feasible"] == true ? done : infeasible;
}

}  // namespace racktwin::cli
