#include "gui/data/models/comparison_grid.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "core/spoken.hpp"
#include "core/tables/table.hpp"
#include "gui/data/scenarios/fields.hpp"
#include "gui/data/scenarios/origin.hpp"
#include "gui/data/scenarios/yaml_edit.hpp"
#include "gui/data/wording.hpp"

namespace racktwin::gui {
namespace {

constexpr qsizetype most_inputs = 2000;

QString figure_origin(const Shown& design, const QString& key) {
  const Result& result = *design.result;
  const QString calibration = result.text("calibration");
  QStringList lines{design.name + ": " + spoken(key, result.figure(key.toStdString())),
                    calibration == "catalog" ? "Simulated from the catalog's datasheet figures and estimates."
                                             : "Simulated, calibrated by " + calibration + "."};
  if (key == "jobs.0.step_time_s" && !result.at("jobs.0.step_time_band_s").is_null()) {
    lines << "Likely " + spoken_time(result.figure("jobs.0.step_time_band_s.low")) + " to " +
                 spoken_time(result.figure("jobs.0.step_time_band_s.high")) + "."
          << "Bottleneck: " + result.text("jobs.0.bottleneck");
  }
  if (key.startsWith("cost.")) lines << "Catalog prices are mostly estimates; an input shows its source.";
  if (design.is_stale) lines << "The design has changed since this run.";
  return tooltip(lines << key);
}

/// Past a factor of ten, a percentage no longer says how much.
QString change_text(std::optional<double> change) {
  const double factor = change.value_or(0) + 1;
  if (factor >= 10) return "×" + qt(core::spoken_count(std::round(factor)));
  if (factor > 0 && factor <= 0.1) return "×1/" + qt(core::spoken_count(std::round(1 / factor)));
  return qt(plan::spoken_change(change)).replace('-', "−");
}

std::vector<Cell> figure_row(const std::vector<Shown>& designs, const plan::ComparedFigure& compared) {
  const QString key = qt(compared.figure.key);
  std::vector<Cell> row{{.text = qt(compared.figure.label), .tip = [key] { return tooltip({key}); }}};
  for (std::size_t i = 0; i < designs.size(); ++i) {
    const double change = compared.changes[i].value_or(0);
    const bool is_better = (change > 0) == (compared.figure.better == sim::Figure::Better::higher);
    const QString detail = designs[i].result->is_feasible() ? change_text(compared.changes[i]) : "";
    row.push_back({compared.values[i] ? spoken(key, *compared.values[i]) : "–", detail,
                   detail.isEmpty() ? Tone::plain
                   : is_better      ? Tone::good
                                    : Tone::bad,
                   [design = designs[i], key] { return figure_origin(design, key); }});
  }
  return row;
}

/// How sure the figures are, and what they rest on.
void add_doubt_rows(const std::vector<Shown>& designs, Grid& grid) {
  std::vector<Cell> likely{{"First job, likely"}};
  std::vector<Cell> hourly{{"Cost a GPU-hour"}};
  std::vector<Cell> assumed{{"Assumptions"}};
  for (const Shown& design : designs) {
    const Result& result = *design.result;
    const double stretch = result.figure("jobs.0.duration_s") / result.figure("jobs.0.step_time_s");
    const auto bound = [&](const std::string& end) {
      return spoken_time(stretch * result.figure("jobs.0.step_time_band_s." + end));
    };
    const QString unit = " " + bound("high").section(' ', 1);
    likely.push_back({std::isnan(stretch) || bound("low") == bound("high")
                          ? "–"
                          : bound("low").remove(unit) + " to " + bound("high")});
    const double price = result.figure("cost.per_gpu_hour");
    hourly.push_back({std::isnan(price) ? "–" : spoken("cost", price)});

    QStringList lines{design.name + " assumes"};
    for (const core::Json& each : result.at("assumptions"))
      lines.push_back(qt(each.value("key", "") + ": " + each.value("value", "")));
    assumed.push_back(
        {.text = counted(lines.size() - 1, "default"), .tone = Tone::muted, .tip = [lines] { return tooltip(lines); }});
  }
  for (const std::vector<Cell>& row : {hourly, likely, assumed}) {
    if (std::any_of(row.begin() + 1, row.end(), [](const Cell& cell) { return cell.text != u"–"; }))
      grid.rows.push_back(row);
  }
}

std::vector<Cell> input_row(const std::vector<Shown>& designs, const plan::InputDifference& input) {
  const QString key = qt(input.key);
  std::vector<Cell> row{{.text = key, .tip = [key] { return tooltip({key, field_at(key).value_or(Field{}).help}); }}};
  for (std::size_t i = 0; i < designs.size(); ++i) {
    const QString text = input.values[i].empty() ? "default" : qt(input.values[i]);
    row.push_back({.text = text,
                   .tone = i > 0 && input.values[i] == input.values[0] ? Tone::muted : Tone::plain,
                   .tip = [text, key, result = designs[i].result] {
                     return tooltip({text, origin_of(result->design.scenario, key)});
                   }});
  }
  return row;
}

void add_keys(const core::Node& node, const QString& path, QStringList& keys) {
  const bool has_members = node.kind == core::Node::Kind::map ||
                           (!node.children.empty() && node.children.front().kind == core::Node::Kind::map);
  if (!has_members && !keys.contains(path)) keys.push_back(path);
  for (std::size_t i = 0; has_members && i < node.children.size() && keys.size() < most_inputs; ++i) {
    const QString key = node.kind == core::Node::Kind::map ? qt(node.children[i].key) : QString::number(i);
    add_keys(node.children[i], path.isEmpty() ? key : path + "." + key, keys);
  }
}

std::vector<plan::InputDifference> all_inputs(const std::vector<Shown>& designs) {
  QStringList keys;
  for (const Shown& design : designs) add_keys(design.result->design.scenario, "", keys);
  keys.sort();
  std::vector<plan::InputDifference> inputs;
  for (const QString& key : keys) {
    auto& input = inputs.emplace_back(plan::InputDifference{key.toStdString()});
    for (const Shown& design : designs) {
      const core::Node* node = node_at(design.result->design.scenario, input.key);
      input.values.push_back(node == nullptr ? "" : core::to_flow(*node));
    }
  }
  return inputs;
}

}  // namespace

plan::Comparison compare_shown(const std::vector<Shown>& designs) {
  std::vector<plan::Design> named;
  for (const Shown& design : designs) named.emplace_back(design.result->design).name = design.name.toStdString();
  return plan::compare(named);
}

Grid comparison_grid(const std::vector<Shown>& designs, const plan::Comparison& comparison, bool differences_only) {
  Grid grid{{{"Results"}}};
  for (const Shown& design : designs) {
    const bool is_infeasible = !design.result->is_feasible();
    const QString note = design.is_stale             ? "stale"
                         : is_infeasible             ? "not feasible"
                         : &design == designs.data() ? "baseline"
                                                     : "";
    grid.header.push_back({design.name, note,
                           design.is_stale ? Tone::warning
                           : is_infeasible ? Tone::bad
                                           : Tone::muted,
                           [design] { return tooltip(QStringList{design.name} + design.result->warnings()); },
                           design.colour});
  }
  for (const auto& figure : comparison.figures) grid.rows.push_back(figure_row(designs, figure));
  add_doubt_rows(designs, grid);
  const auto inputs = differences_only ? comparison.inputs : all_inputs(designs);
  if (!inputs.empty())
    grid.rows.push_back({{.text = differences_only ? "Inputs that differ" : "Inputs", .is_heading = true}});
  for (const auto& input : inputs) grid.rows.push_back(input_row(designs, input));
  return grid;
}

std::string comparison_csv(const plan::Comparison& comparison) {
  const auto line = [](const std::string& key, std::vector<std::string> values) {
    values.insert(values.begin(), key);
    return core::csv_line(values);
  };
  std::string csv = line("key", comparison.names);
  for (const auto& figure : comparison.figures) {
    QStringList cells{qt(figure.figure.key)};
    for (const auto& value : figure.values) cells.push_back(exact(value.value_or(absent)));
    csv += csv_row(cells);
  }
  for (const auto& input : comparison.inputs) csv += line(input.key, input.values);
  return csv;
}

}  // namespace racktwin::gui
