#include "plan/report/purchase_page.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "core/spoken.hpp"
#include "plan/capacity/plan_table.hpp"
#include "plan/report/charts.hpp"
#include "plan/report/plan_parts.hpp"
#include "sim/figures/figure.hpp"
#include "sim/result/hall_summary.hpp"

namespace racktwin::plan {
namespace {

using core::Json;

constexpr std::size_t most_on_the_front = 12;
constexpr std::size_t most_points_named = 12;

/// A column of a table: its header, its key in each entry, and a key whose ending says how that is spoken.
struct PageColumn {
  const char* header;
  const char* key;
  const char* unit = nullptr;
};

/// Columns that no entry has are left out.
std::vector<core::Names> rows_of_entries(const Json& entries, std::vector<PageColumn> columns) {
  std::erase_if(columns, [&](const PageColumn& column) {
    return std::ranges::none_of(entries, [&](const Json& entry) { return entry.contains(column.key); });
  });
  std::vector<core::Names> rows(1);
  for (const PageColumn& column : columns) rows[0].emplace_back(column.header);
  for (const Json& entry : entries) {
    core::Names& row = rows.emplace_back();
    for (const auto& [header, key, own_unit] : columns) {
      const Json cell = entry.value(key, Json(""));
      const std::string unit = own_unit != nullptr ? own_unit : key;
      const bool is_count = unit.ends_with("gpus");
      row.push_back(cell.is_string()
                        ? cell.get<std::string>()
                        : sim::spoken_figure(unit, is_count ? std::round(cell.get<double>()) : cell.get<double>()));
    }
  }
  return rows;
}

Html table_of_entries(const Json& entries, const std::vector<PageColumn>& columns) {
  return entries.empty() ? Html{} : html_table(rows_of_entries(entries, columns));
}

Html front_chart(const Json& plan) {
  const Json& purchase = plan.at("purchase");
  std::vector<Curve> curves{{"past a limit", {}, Curve::Style::faint_dots},
                            {"within the limits", {}, Curve::Style::dots},
                            {"recommended", {}, Curve::Style::rings},
                            {"the best of other hardware", {}, Curve::Style::dots}};
  // Designs far past the named ones would crush those into a corner.
  double reach = 0;
  const auto name = [&](Curve& curve, const Json& design, const char* price) {
    curve.points.emplace_back(design.at(price), design.at("npv"));
    curve.names.push_back(design.at("label"));
    reach = std::max(reach, 1.05 * design["npv"].get<double>());
  };
  if (!plan.at("front").empty()) name(curves[2], plan["front"][0], "cost");
  for (const Json& other : purchase.at("runners_up")) {
    if (other.contains("npv") && curves[3].names.size() < most_points_named) name(curves[3], other, "price");
  }
  for (const Json& design : purchase.at("designs")) {
    const bool is_within = design.at("within_limits");
    if (design.at("npv") <= reach) curves[is_within ? 1 : 0].points.emplace_back(design["price"], design.at("npv"));
  }
  return xy_chart("What each design costs, now and in all", {"purchase price", "cost", false},
                  {"present value", "cost", false}, curves, true);
}

Html money_section(const Json& purchase) {
  std::vector<Curve> curves{{"the recommended design"}, {"renting all"}};
  for (Curve* curve = curves.data(); const char* flow : {"cash_flow", "rented_cash_flow"}) {
    double spent = 0;
    for (const Json& cash : purchase.at(flow))
      curve->points.emplace_back(cash.at("year").get<double>() * year.value(), spent += cash.at("total").get<double>());
    ++curve;
  }
  std::vector<Bar> ways;
  for (const Json& way : purchase.at("own_or_rent")) ways.push_back({way.at("way"), {way.at("npv")}});

  return tag("h2", "Cash flow") + html_table(cash_flow_rows(purchase["cash_flow"])) +
         tag("p", fmt::format("Its present value is {}, or {} for each GPU-hour that the demand uses.",
                              core::spoken(Dollars(purchase.at("npv").get<double>())),
                              core::spoken(Dollars(purchase.at("per_gpu_hour").get<double>())))) +
         tag("h2", "Own or rent") +
         tag("div class=charts", bar_chart("Present value", "cost", {}, ways) +
                                     xy_chart("Spent so far, not discounted", {"time", "_s"}, {"", "cost"}, curves));
}

Html service_section(const Json& purchase) {
  Json runs = Json::array();
  Json fleets = Json::array();
  for (const Json& service : purchase.at("services"))
    (service.contains("requests_per_s") ? fleets : runs).push_back(service);

  return tag("h2", "What each workload gets") +
         table_of_entries(runs, {{"job", "job"},
                                 {"GPUs", "gpus"},
                                 {"layout", "layout"},
                                 {"runs a year", "runs_a_year"},
                                 {"a run", "run_s"},
                                 {"deadline", "deadline_s"},
                                 {"on time", "deadline_chance"},
                                 {"mean GPUs", "mean_gpus"},
                                 {"a million tokens", "per_million_tokens", "cost"}}) +
         table_of_entries(fleets, {{"serving", "job"},
                                   {"GPUs", "gpus"},
                                   {"layout", "layout"},
                                   {"requests", "requests_per_s"},
                                   {"first token, p99", "first_token_s"},
                                   {"next token, p99", "next_token_s"},
                                   {"a million tokens", "per_million_tokens", "cost"}}) +
         tag("p", "The GPUs, on average over each year:") +
         table_of_entries(purchase.at("years"), {{"year", "year"},
                                                 {"serve", "serving_gpus"},
                                                 {"train", "training_gpus"},
                                                 {"of those at night", "at_night_gpus"},
                                                 {"left over", "left_over_gpus"},
                                                 {"rented", "rented_gpus"}});
}

Html hall_section(const Json& hall) {
  Html plans;
  std::set<std::string> pools;
  for (const Json& rack : hall.at("racks")) {
    if (pools.insert(rack.at("pool")).second)
      plans += tag("div class=floor", Html{sim::floor_plan_svg(hall, rack["pool"])});
  }
  Json bill = hall.at("bill");
  bill.push_back({{"part", "total"}, {"price", hall.at("price")}});
  return tag("h2", "The floor") +
         tag("p", fmt::format("{} on {} m².", core::counted(std::ssize(hall["racks"]), "rack"),
                              core::grouped(std::llround(hall.at("floor_m2").get<double>())))) +
         plans + tag("h2", "The bill") + html_table(bill_rows(bill));
}

}  // namespace

std::vector<core::Names> sensitivity_rows(Json inputs) {
  for (Json& input : inputs) {
    input["range"] =
        fmt::format("×{:.2f} to ×{:.2f}", input.at("low_factor").get<double>(), input.at("high_factor").get<double>());
    if (input.contains("turns_at"))
      input["turn"] =
          fmt::format("at ×{:.2f}, to {}", input["turns_at"].get<double>(), input.at("turns_to").get<std::string>());
  }
  return rows_of_entries(inputs, {{"input", "input"},
                                  {"likely", "range"},
                                  {"value at the low end", "low_npv"},
                                  {"at the high end", "high_npv"},
                                  {"the winner changes", "turn"},
                                  {"worth of knowing", "worth_of_knowing", "cost"}});
}

std::vector<core::Names> runner_up_rows(const Json& others) {
  return rows_of_entries(others,
                         {{"design", "label"}, {"price", "price"}, {"present value", "npv"}, {"why it lost", "why"}});
}

std::vector<core::Names> bill_rows(const Json& bill) {
  return rows_of_entries(bill, {{"for", "part"}, {"item", "item"}, {"count", "count"}, {"price", "price"}});
}

Html purchase_page(const core::Json& plan) {
  const Json& purchase = plan.at("purchase");
  Html body = tag("p class=verdict", plan.at("verdict").get<std::string>()) + bullet_list(plan.at("reasons"));
  if (!purchase.at("runners_up").empty())
    body += tag("h2", "The runners-up") + html_table(runner_up_rows(purchase["runners_up"]));

  auto front = plan_table(plan, most_on_the_front);
  for (core::Names& row : front) row.pop_back();
  body += tag("h2", "The front") + front_chart(plan) + html_table(front) + limits_table(plan);
  if (plan["front"].empty()) return body;

  body += money_section(purchase) + service_section(purchase) + hall_section(purchase.at("hall"));
  body += tag("h2", "Power, carbon and water") +
          table_of_entries(purchase["years"], {{"year", "year"},
                                               {"mean power", "mean_kw"},
                                               {"energy", "energy_kwh"},
                                               {"PUE", "pue"},
                                               {"water", "water_l"},
                                               {"CO2e", "carbon_kg"},
                                               {"CO2e of rented GPUs", "rented_carbon_kg"}});
  body += tag("h2", "What could change the answer") + html_table(sensitivity_rows(purchase.at("sensitivities")));
  body += tag("h2", "Assumptions") +
          table_of_entries(plan.at("assumptions"),
                           {{"assumed", "key"}, {"value", "value"}, {"why it matters", "why"}, {"source", "source"}});
  return body + tag("p class=note",
                    "Every figure here is simulated by racktwin. Each table is also a CSV file in the plan's folder.");
}

}  // namespace racktwin::plan
