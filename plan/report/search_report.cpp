#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/settings/settings.hpp"
#include "core/spoken.hpp"
#include "core/tables/table.hpp"
#include "core/text.hpp"
#include "plan/capacity/demand.hpp"
#include "plan/capacity/pareto.hpp"
#include "plan/capacity/plan_table.hpp"
#include "plan/report/charts.hpp"
#include "plan/report/plan_parts.hpp"
#include "plan/report/purchase_page.hpp"
#include "plan/report/report.hpp"

namespace racktwin::plan {
namespace {

using core::Json;

constexpr std::size_t most_rows_shown = 25;

/// results.csv, with the rows that no other beats in cost, time, energy and carbon.
class Results {
 public:
  explicit Results(const std::string& text) : table_{.file = "results.csv", .rows = core::parse_rows(text, ',')} {
    core::take_header(table_, table_.rows.begin() + (table_.rows.empty() ? 0 : 1));
    const bool of_plan = table_.find("plan.cost") >= 0;
    keys_ = {of_plan ? "plan.cost" : "cost.total", "duration_s", "energy.facility_kwh",
             of_plan ? "plan.carbon_kg" : "carbon.operational_kg"};
    const int status = table_.column("status");
    std::vector<int> columns;
    for (const auto& key : keys_) columns.push_back(table_.find(key));
    for (const core::Row& row : table_.rows) {
      std::vector<double> figures;
      for (const int column : columns) {
        if (const auto value = core::to_number(row.at(column))) figures.push_back(*value);
      }
      if (figures.size() < keys_.size()) continue;
      (row.at(status) == "ok" ? good_ : infeasible_).push_back(figures);
      if (row.at(status) == "ok") good_rows_.push_back(&row);
    }
    front_ = pareto_front(good_);
    std::ranges::stable_sort(front_, {}, [&](int row) { return good_[row]; });
  }

  [[nodiscard]] Html charts() const {
    return tag("div class=charts", scatter("Cost against time", 1, "time") + scatter("Cost against carbon", 3, "CO2e"));
  }

  [[nodiscard]] std::string verdict() const {
    return fmt::format(
        "{} of {} are feasible, and {} of those are on the front: no other is as good in cost, time, energy and carbon "
        "at once.",
        core::grouped(std::ssize(good_)), core::counted(std::ssize(table_.rows), "run"),
        core::grouped(std::ssize(front_)));
  }

  [[nodiscard]] std::vector<core::Names> front_table() const {
    const auto varied = [&](const core::Row& row) {
      return core::Names(row.cells.begin(), row.cells.begin() + table_.column("status"));
    };
    std::vector<core::Names> rows{varied(table_.header)};
    rows.back().insert(rows.back().end(), {"cost", "time", "energy", "CO2e"});
    for (std::size_t i = 0; i < std::min(front_.size(), most_rows_shown); ++i) {
      rows.push_back(varied(*good_rows_[front_[i]]));
      for (auto& cell : rows.back()) cell.erase(0, cell.starts_with('\'') ? 1 : 0);
      for (std::size_t key = 0; key < keys_.size(); ++key)
        rows.back().push_back(sim::spoken_figure(keys_[key], good_[front_[i]][key]));
    }
    return rows;
  }

 private:
  /// Infeasible designs far from the feasible ones would crush those into a corner, so they are left out.
  [[nodiscard]] Html scatter(const char* title, int key, const char* label) const {
    std::vector<Curve> curves{{"infeasible", {}, Curve::Style::faint_dots},
                              {"feasible", {}, Curve::Style::dots},
                              {"on the front", {}, Curve::Style::dots}};
    double reach = good_.empty() ? HUGE_VAL : 0;
    for (const auto& figures : good_)
      reach = std::max(reach, 3 * curves[1].points.emplace_back(figures[key], figures[0]).first);
    for (const auto& figures : infeasible_) {
      if (figures[key] <= reach) curves[0].points.emplace_back(figures[key], figures[0]);
    }
    for (const int row : front_) curves[2].points.push_back(curves[1].points[row]);
    return xy_chart(title, {label, keys_[key]}, {"cost", keys_[0]}, curves);
  }

  core::Table table_;
  core::Names keys_;
  std::vector<std::vector<double>> good_, infeasible_;
  std::vector<const core::Row*> good_rows_;
  std::vector<int> front_;
};

Html growth_charts(const Json& plan) {
  const Json& written = plan.at("forecast");
  const Forecast forecast{static_cast<Trend>(core::choose(written.at("trend"), names(Trend{}))), written.at("gpus"),
                          written.at("yearly")};
  const double horizon = written.at("horizon_s");
  std::vector<Curve> curves{{"installed", {}, Curve::Style::steps}, {"demand"}};
  std::vector<Bar> offers;
  for (const Json& stage : plan.at("stages")) {
    curves[0].points.emplace_back(stage.at("start_s"), stage.at("gpus"));
    const Json& life = stage.at("over_its_life");
    offers.push_back({"own, from " + stage.at("in_service").get<std::string>(), {life.at("own"), 0}});
    if (life.contains("rent")) offers.push_back({"rent instead", {0, life["rent"]}});
  }
  curves[0].points.emplace_back(horizon, plan["stages"].back().at("gpus"));
  for (int step = 0; step <= 100; ++step)
    curves[1].points.emplace_back(horizon * step / 100, forecast.at(Seconds(horizon * step / 100)));
  return tag("div class=charts",
             xy_chart("Capacity and demand", {"time", "_s"}, {"GPUs", "gpus"}, curves) +
                 bar_chart("Each stage over its hardware's life", "cost.total", {"own", "rent"}, offers));
}

}  // namespace

std::string search_report(const std::string& name, const Json& plan, const std::string& results) {
  if (plan.is_null()) {
    const Results sweep(results);
    return whole_page(name, tag("p class=verdict", sweep.verdict()) + sweep.charts() +
                                tag("h2", "The front, cheapest first") + html_table(sweep.front_table()));
  }
  if (plan.contains("purchase")) return whole_page(name, purchase_page(plan));

  Html body = tag("p class=verdict", plan.at("verdict").get<std::string>()) + bullet_list(plan.at("reasons"));
  if (plan.contains("stages")) {
    body += growth_charts(plan);
    if (plan.contains("cash_flow")) body += tag("h2", "Cash flow") + html_table(cash_flow_rows(plan["cash_flow"]));
    body += tag("h2", "Stages");
  } else {
    body += Results(results).charts() + limits_table(plan);
    body += tag("h2", plan.at("front").empty()
                          ? "The nearest designs"
                          : fmt::format("The front: {} of {}", std::min(plan["front"].size(), most_rows_shown),
                                        core::counted(std::ssize(plan["front"]), "design")));
  }
  body += html_table(plan_table(plan, most_rows_shown));
  if (plan.contains("cost_basis"))
    body += tag("p class=note", plan["cost_basis"] == "buy"
                                    ? "Cost is the purchase price plus the run's running costs."
                                    : "Cost is the run's share of the purchase price plus its running costs.");
  return whole_page(name, body + tag("p class=note",
                                     "Every figure here is simulated by racktwin, and most catalog prices are "
                                     "estimates: replace them with your quotes."));
}

}  // namespace racktwin::plan
