#include "gui/data/designs/calibration.hpp"

#include <QFileInfo>
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/files/file.hpp"
#include "core/statistics.hpp"
#include "core/units.hpp"
#include "gui/data/scenarios/yaml_edit.hpp"

namespace racktwin::gui {
namespace {

double number_at(const core::Node& node) {
  try {
    return core::parse_number(node.text);
  } catch (const core::ValueError& error) {
    throw core::InputError(node.where, std::string(error.what()) + "; fit the profile again");
  }
}

void add_points(Calibration::Group& group, const core::Node& points) {
  group.figure = points.text_of("unit") == "W" ? "draw_w" : "time_s";
  const core::Node& measured = points.nearest("measured");
  const core::Node& before = points.nearest("before");
  const core::Node& after = points.nearest("after");
  if (before.children.size() != measured.children.size() || after.children.size() != measured.children.size())
    throw core::InputError(points.where, "these lists differ in length; fit the profile again");
  for (std::size_t i = 0; i < measured.children.size(); ++i)
    group.points.push_back(
        {number_at(measured.children[i]), number_at(after.children[i]), number_at(before.children[i])});
}

std::vector<Calibration::Group> groups_of(const core::Node* fits, const core::Node* points) {
  std::vector<Calibration::Group> groups;
  if (fits == nullptr) return groups;
  for (const core::Node& fit : fits->children) {
    Calibration::Group& group =
        groups.emplace_back(Calibration::Group{.name = qt(fit.key),
                                               .figure = "time_s",
                                               .count = qt(fit.text_of("points")).toInt(),
                                               .held_out = qt(fit.text_of("held_out")).toInt(),
                                               .error_before = number_at(fit.nearest("error_before")),
                                               .error = number_at(fit.nearest("error_after"))});
    if (const core::Node* keys = fit.find("undetermined")) {
      for (const core::Node& key : keys->children) group.undetermined.push_back(qt(key.text));
    }
    if (points != nullptr && points->find(fit.key) != nullptr) add_points(group, *points->find(fit.key));
  }
  return groups;
}

void score(Calibration::Group& group) {
  std::erase_if(group.points, [](const auto& point) { return !(point.measured > 0 && point.predicted > 0); });
  std::vector<double> errors;
  errors.reserve(group.points.size());
  for (const auto& point : group.points) errors.push_back(std::abs(point.predicted / point.measured - 1));
  group.count = core::count_of(errors);
  if (!errors.empty()) group.error = core::quantile(errors, 0.5);
}

}  // namespace

Calibration read_profile(const QString& file) {
  const core::Node profile = core::load_document(file.toStdString());
  Calibration calibration{QFileInfo(file).fileName(), true,
                          groups_of(node_at(profile, "provenance.fits"), profile.find("points"))};
  if (calibration.groups.empty())
    throw core::InputError({file.toStdString()}, "records no fit; write a profile with `racktwin calibrate fit`");
  if (const core::Node* warnings = profile.find("warnings")) {
    for (const core::Node& warning : warnings->children) calibration.warnings.push_back(qt(warning.text));
  }
  return calibration;
}

Calibration parse_log_comparison(const QString& log, const std::string& json) {
  Calibration calibration{log};
  const core::Json report = core::parse_json(json, log.toStdString());
  for (const core::Json& row : report.at("rows")) {
    const QString name = qt(row.at("op")) + " on " + counted(row.at("gpus"), "GPU");
    auto group = std::ranges::find(calibration.groups, name, &Calibration::Group::name);
    if (group == calibration.groups.end()) group = calibration.groups.insert(group, {name, "time_s"});
    group->points.push_back({row.at("measured_time_s"), row.at("time_s"), absent,
                             spoken("size_bytes", row.at("size_bytes")) + " by " + qt(row.at("algorithm"))});
  }
  std::ranges::for_each(calibration.groups, score);
  return calibration;
}

Calibration calibration_of(const Design& design) {
  const Result& result = *design.result;
  const core::Node written =
      core::resolve_extends(core::parse_document(design.result_text.toStdString(), design.origin.toStdString()));
  if (const core::Node* named = node_at(written, "cluster.calibration"); named != nullptr && !named->text.empty()) {
    if (const QString file = qt(core::beside(named->where.file, named->text)); QFileInfo::exists(file))
      return read_profile(file);
  }
  Calibration fitted{result.text("calibration"), true,
                     groups_of(node_at(result.design.scenario, "cluster.calibration.fits"), nullptr)};
  Calibration::Group traces{"recorded steps", "time_s"};
  for (std::size_t job = 0; job < result.at("jobs").size(); ++job) {
    const std::string key = "jobs." + std::to_string(job);
    traces.points.push_back({result.figure(key + ".recorded_step_time_s"), result.figure(key + ".step_time_s"), absent,
                             result.text(key + ".name")});
  }
  score(traces);
  return fitted.groups.empty() && traces.count > 0 ? Calibration{"its traces", false, {traces}} : fitted;
}

}  // namespace racktwin::gui
