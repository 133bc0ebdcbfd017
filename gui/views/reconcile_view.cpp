#include "gui/views/reconcile_view.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QPushButton>

#include "core/text.hpp"
#include "gui/data/wording.hpp"
#include "gui/widgets/pieces.hpp"
#include "gui/widgets/theme.hpp"
#include "plan/report/reconcile_page.hpp"

namespace racktwin::gui {

ReconcileView::ReconcileView(Workspace& workspace, Studies& studies)
    : View(workspace, "reconcile"),
      studies_(studies),
      meter_(named_combo("meter")),

      assumed_(plain_label("", Tone::muted, 0.92)),
      plots_card_(card_of({legend_})) {
  for (const auto& [label, word] : {std::pair{"as it seems", ""},
                                    {"the site", "site"},
                                    {"all IT", "it"},
                                    {"all nodes", "nodes"},
                                    {"a node", "node"},
                                    {"a GPU", "gpu"}})
    meter_->addItem(label, word);
  meter_->setToolTip("What a power that does not say is of");
  connect(meter_, &QComboBox::currentIndexChanged, this, [this] { reconcile_again(); });
  add_control("Meter", meter_);

  auto* again = new QPushButton("Again");
  connect(again, &QPushButton::clicked, this, [this] { reconcile_again(); });
  add_control("", again);

  auto* fit = new QPushButton("Fit the twin…");
  connect(fit, &QPushButton::clicked, this, [this] { window()->findChild<QAction*>("fit gaps")->trigger(); });
  add_control("", fit);
  studies.changed.listen(this, [this] { request_refresh(); });

  assumed_->setWordWrap(true);
  body()->addWidget(findings_);
  body()->addWidget(measures_);
  body()->addWidget(plots_card_, 1);
  body()->addWidget(assumed_);
}

void ReconcileView::reconcile_again() {
  workspace().attempt([&] {
    studies_.reconcile(studies_.reconciled_design(), studies_.reconciled()->files, meter_->currentData().toString());
  });
}

void ReconcileView::refresh(bool /*is_restyled*/) {
  const auto& answer = studies_.reconciled();
  if (!answer)
    return show_message("Set the twin beside its cluster",
                        "Choose DCGM's or Prometheus' metrics, a meter's table, or a log of steps or requests, or drop "
                        "one on this window.",
                        {"reconcile"});

  if (std::exchange(shown_, answer) != answer) choose_quietly(meter_, std::max(0, meter_->findData(answer->meter)));

  const core::Json& measures = answer->json.at("measures");
  while (plots_.size() < measures.size()) {
    plots_.push_back(
        new LinePlot(QString("reconciled %1").arg(plots_.size()), {.left_margin = 4 * fontMetrics().height()}));
    plots_.back()->setMinimumHeight(10 * fontMetrics().height());
    static_cast<QBoxLayout*>(plots_card_->layout())->addWidget(plots_.back(), 1);
  }
  for (std::size_t plot = 0; plot < plots_.size(); ++plot) {
    plots_[plot]->setVisible(plot < measures.size());
    if (plot < measures.size()) show_measure(measures[plot], *plots_[plot]);
  }
  legend_->set_entries({{"measured", theme().text}, {"simulated", theme().accent}});
  measures_->show_rows(plan::measures_table(answer->json));

  QStringList findings;
  for (const std::string& remark : plan::reconciled_remarks(answer->json)) findings.push_back(qt(remark));
  findings_->set_lines(findings);
  assumed_->setText(
      qt(core::join(answer->json.at("warnings"), "\n")).replace("give --meter", "choose the meter above"));
  const Design* design = workspace().find(answer->design);
  show_page(qt(answer->json.at("verdict")),
            qt(answer->json.at("name")) + " against " + counted(answer->files.size(), "file"),
            {{.name = qt(answer->json["name"]), .is_stale = design != nullptr && design->text != answer->text}});
}

void ReconcileView::show_measure(const core::Json& measure, LinePlot& plot) const {
  const core::Json& series = measure.at("series");
  const auto columns = std::make_shared<std::array<std::vector<double>, 3>>(
      std::array<std::vector<double>, 3>{series.at("at"), series.at("measured"), series.at("simulated")});
  std::vector<double>& times = (*columns)[0];
  times.push_back(times.back() + std::max(1.0, (times.back() - times.front()) / static_cast<double>(times.size())));

  const std::vector<LinePlot::Line> lines{{"measured", theme().text, times, (*columns)[1], columns},
                                          {"simulated", theme().accent, times, (*columns)[2], columns}};
  const bool is_by_step = measure.at("name") == "step_time";
  QString title = qt(measure.at("of")).replace('_', ' ');
  title[0] = title[0].toUpper();
  plot.set_axes(
      {is_by_step ? "Step" : "Time into the run", is_by_step ? "" : "time_s", {times.front(), times.back()}},
      {title, qt(plan::key_of_unit(measure.at("unit"))), {0, 1.1 * std::max(1e-9, LinePlot::range_of(lines).high)}});
  plot.set_lines(lines);
}

std::string ReconcileView::csv() const {
  std::string csv = csv_row({"measure", "at", "measured", "simulated"});
  for (const core::Json& measure : studies_.reconciled()->json.at("measures")) {
    const core::Json& series = measure["series"];
    for (std::size_t point = 0; point < series["at"].size(); ++point)
      csv += csv_row({qt(measure["name"]), exact(series["at"][point]), exact(series["measured"][point]),
                      exact(series["simulated"][point])});
  }
  return csv;
}

}  // namespace racktwin::gui
