#include "gui/views/facility_view.hpp"

#include <QBoxLayout>
#include <QFrame>
#include <QRegularExpression>
#include <QString>
#include <QStringList>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "core/calendar.hpp"
#include "gui/data/wording.hpp"
#include "gui/widgets/pieces.hpp"
#include "gui/widgets/theme.hpp"

namespace racktwin::gui {

FacilityView::FacilityView(Workspace& workspace)
    : View(workspace, "facility"),
      parts_(workspace.runner, this, read_facility, [this] { request_refresh(); }),
      power_(named_combo("power")),
      temperature_(named_combo("temperature")) {
  for (const auto& [label, column] : {std::pair{"Facility power", "facility_kw"}, {"IT power", "it_kw"}})
    power_->addItem(label, column);
  for (const auto& [label, column] : {std::pair{"Outdoor temperature", "dry_bulb_c"},
                                      {"Wet-bulb temperature", "wet_bulb_c"},
                                      {"Supply temperature", "supply_c"},
                                      {"GPU temperature", "gpu_c"}})
    temperature_->addItem(label, column);
  for (QComboBox* combo : {power_, temperature_}) {
    add_control("", combo);
    connect(combo, &QComboBox::currentIndexChanged, this, [this] { present(); });
  }
  QFrame* card = card_of({legend_});
  for (const QString name : {"power plot", "PUE plot", "temperature plot", "carbon plot", "price plot"}) {
    const bool is_last = name == "price plot";
    plots_.push_back(new LinePlot(name, {.has_x_labels = is_last, .left_margin = 4 * fontMetrics().height()}));
    if (plots_.size() > 1) plots_.back()->link_to(*plots_.front());
    static_cast<QBoxLayout*>(card->layout())->addWidget(plots_.back(), is_last ? 13 : 10);
  }
  body()->addWidget(card, 1);
}

void FacilityView::refresh(bool is_restyled) {
  std::vector<Shown> designs = workspace().compared();
  if (designs.empty()) designs = workspace().selection();
  if (is_restyled || designs.empty()) series_.clear();
  if (designs.empty()) return show_absence(workspace().selected());
  const auto entries = parts_.of(designs);
  decltype(series_) series;
  QStringList faults;
  for (std::size_t i = 0; i < designs.size(); ++i) {
    if (entries[i].value) series.emplace_back(designs[i], entries[i].value);
    if (!entries[i].fault.isEmpty()) faults.push_back(entries[i].fault);
  }
  if (series.size() + faults.size() < designs.size()) {
    if (series_.empty()) show_message("Reading the series…", "");
    return;
  }
  if (std::exchange(series_, series) != series) present();
  if (series.empty()) return show_message("The facility's series cannot be read", faults.join('\n'), {"run"});
  const bool has_pools =
      std::ranges::any_of(designs, [](const Shown& design) { return !design.result->main_pool().empty(); });
  const Shown& first = series.front().first;
  const auto said = [&](const char* key) { return spoken(key, first.result->figure(first.result->main_pool() + key)); };
  show_page(first.name + " peaks at " + said("energy.peak_kw") + ", at a mean PUE of " + said("energy.pue"),
            faults.isEmpty() ? QString(has_pools ? "Of a design with pools, only the first pool is shown. " : "") +
                                   "Scroll to zoom and drag to pan; the five charts move together."
                             : "Left out: " + faults.join('\n'),
            designs);
}

void FacilityView::present() {
  Range dates = Range::none();
  Range lengths{0, 1e-3};
  std::vector<Legend::Entry> legend;
  for (const auto& [design, series] : series_) {
    const Result& result = *design.result;
    legend.push_back(
        {design.name + ": " +
             QStringList{result.text("energy.cooling"), result.text("energy.weather"), result.text("carbon.grid")}
                 .filter(QRegularExpression("."))
                 .join(", "),
         theme().design(design.colour), Legend::Shape::dot});
    if (series->times.empty()) continue;
    dates.include(series->times.front());
    dates.include(series->times.back());
    lengths.include(series->times.back() - series->times.front());
  }
  legend_->set_entries(legend);
  // Runs in different seasons or years would be slivers on a calendar.
  const bool is_calendar = dates.span() >= 10 && dates.span() < 1.5 * lengths.high;
  const Axis time = is_calendar ? Axis{"Time", "", dates, Axis::Kind::calendar}
                                : Axis{"Time since the start of each run", "time_s", lengths};
  const std::array<std::pair<QString, QString>, 5> figures{
      {{power_->currentText(), power_->currentData().toString()},
       {"PUE", "pue"},
       {temperature_->currentText(), temperature_->currentData().toString()},
       {"Carbon intensity", "carbon_g_per_kwh"},
       {"Price of electricity", "price_usd_per_mwh"}}};
  for (std::size_t plot = 0; plot < plots_.size(); ++plot) {
    const auto& [title, column] = figures.at(plot);
    std::vector<LinePlot::Line> lines;
    for (const auto& [design, series] : series_) {
      if (!series->times.empty())
        lines.push_back({design.name, theme().design(design.colour), series->times, series->columns.at(column), series,
                         is_calendar ? 0 : series->times.front()});
    }
    Range range = LinePlot::range_of(lines);
    const double floor = column == "pue" ? 1 : 0;
    if (!column.endsWith("_c")) range.include(floor);
    const bool stands_on_floor = range.low == floor;
    range = range.padded(0.1);
    plots_[plot]->set_axes(time, {title, column, {stands_on_floor ? floor : range.low, range.high}});
    plots_[plot]->set_lines(lines);
  }
}

std::string FacilityView::csv() const {
  QStringList header{"design", "time", "duration_s"};
  for (const auto& [name, values] : series_.front().second->columns) header.push_back(name);
  std::string csv = csv_row(header);
  for (const auto& [design, series] : series_) {
    for (std::size_t row = 0; row + 1 < series->times.size(); ++row) {
      QStringList cells{design.name, qt(core::to_iso(Seconds(series->times[row]))),
                        exact(series->times[row + 1] - series->times[row])};
      for (const auto& [name, values] : series->columns) cells.push_back(exact(values[row]));
      csv += csv_row(cells);
    }
  }
  return csv;
}

}  // namespace racktwin::gui
