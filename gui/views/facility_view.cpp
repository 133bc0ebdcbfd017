#include "gui/views/facility_view.hpp"

#include <QBoxLayout>
#include <QFrame>
#include <QLocale>
#include <QString>
#include <QStringList>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/calendar.hpp"
#include "gui/data/wording.hpp"
#include "gui/views/scrubber.hpp"
#include "gui/widgets/pieces.hpp"
#include "gui/widgets/theme.hpp"

namespace racktwin::gui {
namespace {

constexpr std::array pool_palette{7, 8, 0, 4, 6, 9};  // The parts' colours that are least like the first designs'.

/// Pools peak at times of their own, so their peaks are not added up.
QString peak_sentence(const Shown& design) {
  const Result& result = *design.result;
  QStringList peaks;
  for (const Pool& pool : result.pools())
    peaks.push_back(spoken("peak_kw", result.figure(pool.keys + "energy.peak_kw")) +
                    (pool.name.isEmpty() ? "" : " in " + pool.name));
  return design.name + " peaks at " + QLocale(QLocale::English).createSeparatedList(peaks) + ", at a mean PUE of " +
         spoken("pue", result.figure("energy.pue"));
}

QString site_words(const Result& result, const Pool& pool) {
  QStringList words;
  for (const char* key : {"energy.cooling", "energy.weather", "carbon.grid"})
    words.push_back(result.text(pool.keys + key));
  words.removeAll("");
  return words.join(", ");
}

}  // namespace

FacilityView::FacilityView(Workspace& workspace)
    : View(workspace, "facility"),
      parts_(workspace.runner, this, read_facilities, [this] { request_refresh(); }),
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
    connect(combo, &QComboBox::currentIndexChanged, this, [this] { present_again(); });
  }
  QFrame* card = card_of({legend_});
  for (const QString name : {"power plot", "PUE plot", "temperature plot", "carbon plot", "price plot"}) {
    const bool is_last = name == "price plot";
    plots_.push_back(new LinePlot(name, {.has_x_labels = is_last, .left_margin = 4 * fontMetrics().height()}));
    if (plots_.size() > 1) plots_.back()->link_to(*plots_.front());
    plots_.back()->clicked_at.listen(
        this, [this, &workspace](double time) { workspace.move_to((time - run_.low) / run_.span()); });
    static_cast<QBoxLayout*>(card->layout())->addWidget(plots_.back(), is_last ? 13 : 10);
  }
  body()->addWidget(card, 1);
  workspace.moved.listen(this, [this] { mark_moment(); });
}

void FacilityView::refresh(bool is_restyled) {
  std::vector<Shown> designs = workspace().compared();
  if (designs.empty()) designs = workspace().selection();
  if (designs.empty()) {
    sites_.clear();
    return show_absence(workspace().selected());
  }
  const auto entries = parts_.of(designs);
  std::vector<Site> sites;
  QStringList faults;
  if (is_restyled) sites_.clear();
  for (std::size_t i = 0; i < designs.size(); ++i) {
    const auto& [pools, fault] = entries[i];
    if (!pools && fault.isEmpty()) {
      if (sites_.empty()) show_message("Reading the series…", "");
      return;
    }
    if (!pools) faults.push_back(fault);
    for (int pool = 0; pools && pool < core::count_of(*pools); ++pool)
      sites.push_back({designs[i], pool, {pools, &(*pools)[pool]}});
  }
  if (std::exchange(sites_, sites) != sites) present();
  if (sites.empty()) return show_message("The facility's series cannot be read", faults.join('\n'), {"run"});
  mark_moment();
  show_page(peak_sentence(sites.front().design),
            faults.isEmpty() ? "Scroll to zoom and drag to pan; the five charts move together."
                             : "Left out: " + faults.join('\n'),
            designs);
}

/// Of the selected design's run, if it is among those shown.
void FacilityView::mark_moment() {
  if (sites_.empty()) return;
  const Design* selected = workspace().selected();
  const auto own = std::ranges::find_if(
      sites_, [&](const Site& site) { return selected != nullptr && site.design.id == selected->id; });
  const Site& site = own != sites_.end() ? *own : sites_.front();

  const double start = is_calendar_ && !site.series->times.empty() ? site.series->times.front() : 0;
  run_ = {start, start + std::max(1e-3, site.design.result->figure("duration_s"))};
  if (workspace().moment()) plots_.front()->set_marker(start + seconds_into(workspace(), site.design));
}

void FacilityView::present() {
  Range dates = Range::none();
  Range lengths{0, 1e-3};
  std::vector<Legend::Entry> legend;
  QStringList names;
  for (int further_pools = 0; const auto& [design, number, series] : sites_) {
    const Pool pool = design.result->pools()[number];
    names.push_back(pool.name.isEmpty() ? design.name : design.name + ", " + pool.name);
    // A design's colour is its first pool's.
    legend.push_back({names.back() + ": " + site_words(*design.result, pool),
                      number == 0 ? theme().design(design.colour)
                                  : theme().part(pool_palette.at(further_pools++ % pool_palette.size())),
                      Legend::Shape::dot});
    if (series->times.empty()) continue;
    dates.include(series->times.front());
    dates.include(series->times.back());
    lengths.include(series->times.back() - series->times.front());
  }
  legend_->set_entries(legend);
  // Runs in different seasons or years would be slivers on a calendar.
  is_calendar_ = dates.span() >= 10 && dates.span() < 1.5 * lengths.high;
  const Axis time = is_calendar_ ? Axis{"Time", "", dates, Axis::Kind::calendar}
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
    for (int site = 0; site < core::count_of(sites_); ++site) {
      const auto& series = sites_[site].series;
      if (!series->times.empty())
        lines.push_back({names[site], legend[site].colour, series->times, series->columns.at(column), series,
                         is_calendar_ ? 0 : series->times.front()});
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
  for (const auto& [name, values] : sites_.front().series->columns) header.push_back(name);
  std::string csv = csv_row(header << "pool");
  for (const auto& [design, number, series] : sites_) {
    const QString pool = design.result->pools()[number].name;
    for (std::size_t row = 0; row + 1 < series->times.size(); ++row) {
      QStringList cells{design.name, qt(core::to_iso(Seconds(series->times[row]))),
                        exact(series->times[row + 1] - series->times[row])};
      for (const auto& [name, values] : series->columns) cells.push_back(exact(values[row]));
      csv += csv_row(cells << pool);
    }
  }
  return csv;
}

}  // namespace racktwin::gui
