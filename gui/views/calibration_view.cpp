#include "gui/views/calibration_view.hpp"

#include <QBoxLayout>
#include <QHBoxLayout>
#include <QItemSelectionModel>
#include <QList>
#include <QPointF>
#include <QString>
#include <QStringList>
#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/spoken.hpp"
#include "gui/widgets/pieces.hpp"
#include "gui/widgets/theme.hpp"

namespace racktwin::gui {
namespace {

QString percent_or_dash(double share) { return std::isnan(share) ? "–" : qt(core::percent(share)); }

QString point_tip(const Calibration::Group& group, const Calibration::Point& point) {
  const auto against = [&](double value) {
    return spoken(group.figure, value) + QString::asprintf(" (%+.1f%%)", 100 * (value / point.measured - 1));
  };
  return tooltip({point.label.isEmpty() ? group.name : point.label, "Measured: " + spoken(group.figure, point.measured),
                  "Predicted: " + against(point.predicted),
                  std::isnan(point.before) ? "" : "Before the fit: " + against(point.before)});
}

}  // namespace

CalibrationView::CalibrationView(Workspace& workspace, Studies& studies)
    : View(workspace, "calibration"),
      studies_(studies),
      table_(new TableView("fits", groups_)),
      plots_(card_of({legend_})) {
  auto* pair = new QHBoxLayout;
  pair->setSpacing(16);
  pair->addWidget(diagonal_);
  pair->addWidget(errors_);
  diagonal_->setMinimumHeight(18 * fontMetrics().height());
  static_cast<QBoxLayout*>(plots_->layout())->addLayout(pair, 1);
  body()->addWidget(card_of({table_}));
  body()->addWidget(plots_, 1000);
  body()->addWidget(warnings_);
  body()->addStretch(1);
  studies.changed.listen(this, [this] { request_refresh(); });
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this] { show_points(); });
}

void CalibrationView::refresh(bool is_restyled) {
  const std::vector<Shown> selection = workspace().selection();
  std::shared_ptr<const void> source = studies_.calibration();
  if (!source && !selection.empty()) source = selection.front().result;
  if (std::exchange(source_, source) == source && !is_restyled) return;
  calibration_ = studies_.calibration() ? *studies_.calibration()
                 : source               ? calibration_of(*workspace().selected())
                                        : Calibration{};
  if (calibration_.groups.empty()) {
    return show_message("No measurements are open",
                        "These results rest on the catalog's figures. Open an nccl-tests log to set it beside the "
                        "selected design, open a calibration profile, or fit "
                        "one to your own logs and benchmarks.",
                        {"open", "fit"});
  }
  show_table();
  warnings_->set_lines(calibration_.warnings);
  const auto& worst = std::ranges::max(calibration_.groups, {}, &Calibration::Group::error);
  const bool has_points =
      std::ranges::any_of(calibration_.groups, [](const auto& group) { return !group.points.empty(); });
  show_page((calibration_.groups.size() > 1 ? "The worst median error is " : "The median error is ") +
                percent_or_dash(worst.error) + ", for " + worst.name,
            calibration_.source +
                (!has_points ? ". Only the errors are recorded here; open a newly fitted profile to see each point."
                 : calibration_.is_fitted ? ". The table scores points that were held out of a trial fit; the charts "
                                            "show the final fit to all of them."
                                          : ". Nothing was fitted to these measurements here."));
}

void CalibrationView::show_table() {
  Grid grid{{{"Measurements"}, number_cell("Points"), number_cell("Median error")}};
  if (calibration_.is_fitted)
    grid.header.insert(grid.header.end(),
                       {number_cell("Before the fit"), number_cell("Held out"), number_cell("Not determined")});
  for (const auto& group : calibration_.groups) {
    grid.rows.push_back(
        {{group.name},
         number_cell(qt(core::grouped(group.count))),
         number_cell(percent_or_dash(group.error)),
         number_cell(percent_or_dash(group.error_before), Tone::muted),
         number_cell(group.held_out > 0 ? QString::number(group.held_out) : "none"),
         {.text = group.undetermined.isEmpty() ? "none" : counted(group.undetermined.size(), "parameter"),
          .tone = Tone::muted,
          .tip = [keys =
                      group.undetermined] { return tooltip(QStringList{"These keep the catalog's figures"} + keys); },
          .is_number = true}});
  }
  groups_->show(grid);
  table_->fit_columns();
  table_->setFixedHeight(std::min(table_->whole_height(), 12 * fontMetrics().height()));
  table_->selectRow(0);
  show_points();
}

void CalibrationView::show_points() {
  if (!table_->currentIndex().isValid()) return;
  const Calibration::Group& group = calibration_.groups[table_->currentIndex().row()];
  plots_->setVisible(!group.points.empty());
  std::vector<Scatter::Point> pairs;
  std::vector<Scatter::Point> errors;
  Range values = Range::none();
  Range measured = Range::none();
  Range misses{-0.12, 0.12};
  for (const bool is_before : {true, false}) {
    for (int id = 0; id < core::count_of(group.points); ++id) {
      const Calibration::Point& point = group.points[id];
      const double predicted = is_before ? point.before : point.predicted;
      if (!(predicted > 0 && point.measured > 0)) continue;
      pairs.push_back({std::log10(point.measured), std::log10(predicted), id,
                       is_before ? faded(theme().muted, 0.7) : faded(theme().accent, 0.8),
                       is_before                   ? Scatter::Mark::cross
                       : group.points.size() > 100 ? Scatter::Mark::small
                                                   : Scatter::Mark::dot});
      errors.emplace_back(pairs.back()).y = predicted / point.measured - 1;
      for (const double value : {pairs.back().x, pairs.back().y}) values.include(value);
      measured.include(pairs.back().x);
      misses.include(errors.back().y);
    }
  }
  values = values.padded(0.06);
  std::vector<Scatter::Guide> diagonals;
  std::vector<Scatter::Guide> levels;
  for (const double miss : {-0.1, 0.0, 0.1}) {
    const double shift = std::log10(1 + miss);
    diagonals.push_back({QList<QPointF>{{values.low, values.low + shift}, {values.high, values.high + shift}},
                         faded(theme().muted, 0.7), miss != 0});
    levels.push_back(
        {QList<QPointF>{{values.low - 1, miss}, {values.high + 1, miss}}, faded(theme().muted, 0.7), miss != 0});
  }
  const QString quantity = group.figure == "time_s" ? " time" : " power";
  const auto tip = [group](int id) { return point_tip(group, group.points[id]); };
  diagonal_->set_axes({"Measured" + quantity, group.figure, values, Axis::Kind::logarithmic},
                      {"Predicted" + quantity, group.figure, values, Axis::Kind::logarithmic});
  diagonal_->set_points(pairs, diagonals, tip);
  errors_->set_axes({"Measured" + quantity, group.figure, measured.padded(0.06), Axis::Kind::logarithmic},
                    {"Error of the prediction", "error_share", misses.padded(0.06)});
  errors_->set_points(errors, levels, tip);
  std::vector<Legend::Entry> legend{
      {group.name + (calibration_.is_fitted ? ", after the fit" : ""), theme().accent, Legend::Shape::dot}};
  if (calibration_.is_fitted) legend.push_back({"before the fit", theme().muted, Legend::Shape::cross});
  legend.push_back({"10% off", theme().muted, Legend::Shape::dashes});
  legend_->set_entries(legend);
}

std::string CalibrationView::csv() const {
  std::string csv = csv_row({"measurements", "point", "unit", "measured", "predicted", "predicted_before_fit"});
  for (const auto& group : calibration_.groups) {
    for (const auto& point : group.points)
      csv += csv_row({group.name, point.label, group.figure == "time_s" ? "s" : "W", exact(point.measured),
                      exact(point.predicted), exact(point.before)});
  }
  return csv;
}

}  // namespace racktwin::gui
