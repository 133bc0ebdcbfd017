#include "gui/views/operations_view.hpp"

#include <QBoxLayout>
#include <QColor>
#include <QFrame>
#include <QStringList>
#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/spoken.hpp"
#include "gui/data/columns.hpp"
#include "gui/data/wording.hpp"
#include "gui/views/job_colours.hpp"
#include "gui/views/operations_tables.hpp"
#include "gui/views/scrubber.hpp"
#include "gui/widgets/theme.hpp"

namespace racktwin::gui {
namespace {

/// Ids below zero are failures, counted from -1.
QString operations_tip(const Operations& operations, int id) {
  if (id < 0) {
    const Operations::Failure& failure = operations.failures[-id - 1];
    return tooltip(
        {"Failure: " + failure.kind,
         (failure.node >= 0 ? QString("Node %1, at ").arg(failure.node) : "At ") + spoken_time(failure.time_s),
         failure.repaired_s > failure.time_s ? "Repaired after " + spoken_time(failure.repaired_s - failure.time_s)
                                             : "",
         failure.job >= 0 ? "Interrupted " + cell_text(operations.jobs[failure.job].name) : "No job was hit"});
  }
  const Operations::Job& job = operations.jobs[id];
  const QString tenant = operations.tenants[job.tenant];
  return tooltip({cell_text(job.name),
                  counted(std::llround(job.gpus), "GPU") + (tenant.isEmpty() ? "" : " for " + tenant) + ", " +
                      operations.outcomes[job.outcome],
                  "Submitted at " + spoken_time(job.submit_s) + ", waited " + spoken_time(job.wait_s),
                  std::isnan(job.end_s) ? "" : "Took " + spoken_time(job.end_s - job.start_s)});
}

/// An outage is listed once for each of its nodes.
int faults_among(const std::vector<Operations::Failure>& failures) {
  int count = 0;
  for (const Operations::Failure* last = nullptr; const Operations::Failure& failure : failures) {
    const bool is_repeated =
        last != nullptr && failure.kind == u"plant" && last->kind == failure.kind && last->time_s == failure.time_s;
    count += is_repeated ? 0 : 1;
    last = &failure;
  }
  return count;
}

}  // namespace

OperationsView::OperationsView(Workspace& workspace)
    : PartView(workspace, "operations", read_operations), colouring_(named_combo("colour by")) {
  const Plot::Options upper{.has_x_labels = false, .left_margin = 4 * fontMetrics().height()};
  gantt_ = new Gantt("jobs plot", upper);
  utilization_ = new LinePlot("utilization plot", upper);
  down_ = new LinePlot("down plot", upper);
  queue_ = new LinePlot("queue plot", {.left_margin = upper.left_margin});
  gantt_->setMinimumHeight(12 * fontMetrics().height());
  add_control("Colour by", colouring_);
  add_control("Show", form_);
  for (QComboBox* combo : {colouring_, form_})
    connect(combo, &QComboBox::currentIndexChanged, this, [this] { present_again(); });
  charts_ = card_of({legend_});
  for (const auto& [plot, stretch] :
       std::initializer_list<std::pair<Plot*, int>>{{gantt_, 30}, {utilization_, 10}, {down_, 8}, {queue_, 13}}) {
    if (plot != gantt_) plot->link_to(*gantt_);
    plot->clicked_at.listen(
        this, [this, &workspace](double time_s) { workspace.move_to(time_s / design().result->figure("duration_s")); });
    static_cast<QBoxLayout*>(charts_->layout())->addWidget(plot, stretch);
  }
  workspace.moved.listen(this, [this] { mark_moment(); });
  body()->addWidget(figures_);
  body()->addWidget(charts_, 1);

  auto* column = new QVBoxLayout(tables_);
  column->setContentsMargins(0, 0, 0, 0);
  column->addWidget(tenants_);
  column->addWidget(waits_, 1);
  body()->addWidget(tables_, 1);
}

std::pair<QString, QString> OperationsView::excuse(const Result& result, const Operations* part) const {
  if (!result.has("jobs.csv"))
    return {"This result has no record of its jobs",
            "It was written without jobs.csv. Run the design again to see its queue and its failures."};
  if (part != nullptr && part->jobs.empty())
    return {"No job ran", "Give the scenario jobs, or a job log under scheduler.job_log."};
  return {};
}

QString OperationsView::present() {
  const Operations& operations = *part();
  const Result& result = *design().result;
  const auto said = [&](const char* key) { return spoken(key, result.figure(key)); };
  figures_->set_figures({{"Jobs", qt(core::grouped(core::count_of(operations.jobs)))},
                         {"Utilization", said("cluster.utilization")},
                         {"Median wait", said("operations.wait_s.median")},
                         {"Wait, p95", said("operations.wait_s.p95")},
                         {"Recorded wait, p95", said("operations.recorded_wait_s.p95")},
                         {"Goodput", said("operations.goodput")},
                         {"Fragmentation", said("operations.fragmentation")},
                         {"Failures", qt(core::grouped(faults_among(operations.failures)))}});
  set_choices(colouring_, {operations.tenants.size() > 1 ? "tenant" : "job", "wait", "size", "outcome"});
  const Axis time{"Time since the start", "time_s", {0, std::max(operations.duration_s, 1e-3)}};
  show_jobs(time);
  show_series(time);
  mark_moment();

  const bool shows_tables = form_->currentIndex() == 1;
  charts_->setVisible(!shows_tables);
  tables_->setVisible(shows_tables);
  set_control_visible(colouring_, !shows_tables);
  if (shows_tables) {
    tenants_->show_rows(table_of_tenants(operations));
    waits_->show_rows(table_of_jobs(operations));
  }
  return counted(operations.nodes, "node") + " over " + spoken_time(operations.duration_s);
}

void OperationsView::mark_moment() {
  if (part() && workspace().moment()) gantt_->set_marker(seconds_into(workspace(), design()));
}

void OperationsView::show_jobs(const Axis& time) {
  const auto operations = part();
  JobColours colouring = colours_by(*operations, colouring_->currentText());
  Gantt::Content content{
      .label_of = [operations](int id) { return id < 0 ? "down" : cell_text(operations->jobs[id].name); },
      .tip_of = [operations](int id) { return operations_tip(*operations, id); }};
  content.blocks.reserve(operations->stays.size() + operations->failures.size());
  // A node's row is centred on its number.
  for (const Operations::Stay& stay : operations->stays)
    content.blocks.push_back({stay.start_s, stay.end_s, static_cast<float>(stay.first_node - 0.5),
                              static_cast<float>(stay.last_node + 0.5), stay.share, colouring.by_job[stay.job],
                              stay.job});
  for (int number = 0; number < core::count_of(operations->failures); ++number) {
    const Operations::Failure& failure = operations->failures[number];
    const auto row = static_cast<float>(failure.node);
    content.crosses.push_back({failure.time_s, std::max(0.0, operations->nodes * 0.02 - 0.5), -number - 1});
    if (failure.node < 0) continue;
    content.crosses.back().y = row;
    if (failure.repaired_s > failure.time_s)
      content.blocks.push_back(
          {failure.time_s, failure.repaired_s, row - 0.5F, row + 0.5F, 1, theme().bad.rgb(), -number - 1});
  }
  if (!operations->failures.empty())
    colouring.legend.push_back({"failure, and its repair", theme().bad, Legend::Shape::cross});
  legend_->set_entries(colouring.legend);
  gantt_->set_axes(time, {"Jobs by node number", "", {-0.5, operations->nodes - 0.5}, Axis::Kind::whole});
  gantt_->set_content(std::move(content));
}

void OperationsView::show_series(const Axis& time) {
  const auto operations = part();
  const auto show = [&](LinePlot* plot, Axis axis, const char* column, const QColor& colour, double factor) {
    const std::vector<LinePlot::Line> lines{
        {axis.title, colour, operations->times, operations->queue.at(column), operations, 0, factor, true}};
    axis.range = {0, 1.06 * std::max(1.0, LinePlot::range_of(lines).high)};
    plot->set_axes(time, axis);
    plot->set_lines(lines);
  };
  const QColor own = theme().design(design().colour);
  show(utilization_, {"Utilization", "utilization"}, "busy_gpus", own, 1 / operations->gpus);
  show(down_, {"Capacity lost to failures", "down_gpus", {}, Axis::Kind::whole}, "down_gpus", theme().bad, 1);
  show(queue_, {"Queue", "waiting_jobs", {}, Axis::Kind::whole}, "waiting_jobs", own, 1);
  down_->setVisible(!operations->failures.empty());
}

std::string OperationsView::csv() const {
  const Operations& operations = *part();
  QStringList header{"time_s"};
  for (const auto& [name, values] : operations.queue) header.push_back(name);
  std::string csv = csv_row(header);
  for (std::size_t row = 0; row + 1 < operations.times.size(); ++row) {
    csv += exact(operations.times[row]).toStdString();
    for (const auto& [name, values] : operations.queue) csv += "," + exact(values[row]).toStdString();
    csv += "\n";
  }
  return csv;
}

}  // namespace racktwin::gui
