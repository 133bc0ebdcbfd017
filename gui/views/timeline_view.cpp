#include "gui/views/timeline_view.hpp"

#include <QColor>
#include <QHash>
#include <QRegularExpression>
#include <QRgb>
#include <QStringList>
#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "gui/data/wording.hpp"
#include "gui/views/scrubber.hpp"
#include "gui/widgets/pieces.hpp"
#include "gui/widgets/theme.hpp"

namespace racktwin::gui {
namespace {

QString job_of(const QString& program) { return program.section(": ", 0, -2); }

/// Where each lane of a job is drawn; an empty range for the lanes of other jobs.
std::vector<Range> place_lanes(const StepTimeline& timeline, const QString& job, Axis& axis) {
  std::vector<Range> places(timeline.lanes.size(), {0, 0});
  double top = 0;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const StepTimeline::Lane& lane = timeline.lanes[i];
    if (job_of(timeline.programs[lane.program]) != job) continue;
    const bool is_first = i == 0 || timeline.lanes[i - 1].program != lane.program;
    top += is_first ? 0.7 : 0;
    places[i] = {top, top + (is_first ? 2.2 : 1)};
    const QString label =
        is_first ? timeline.programs[lane.program].section(": ", -1) : QString(lane.name).replace('_', ' ');
    axis.labels.push_back({(top + places[i].high) / 2, label, !is_first});
    top = places[i].high;
  }
  axis.range = {0, top + 0.7};
  return places;
}

/// Its name in the legend, and its colour, which is the same in every design.
std::pair<QString, int> kind_of(const QString& activity, const QString& name) {
  static const QHash<QString, int> colours{{"tensor_comm", 2}, {"context_comm", 8},  {"expert_comm", 7},
                                           {"data_comm", 3},   {"pipeline_comm", 4}, {"other_comm", 9},
                                           {"optimizer", 6}};
  if (activity != "compute") return {part_name(activity.toStdString()), colours.value(activity, 5)};
  if (name.contains("backward")) return {"backward", 0};
  if (name.contains("weight gradients")) return {"weights' gradients", 9};
  return {name.contains("forward") ? "forward" : "compute", 1};
}

QString span_tip(const StepTimeline& timeline, const StepTimeline::Span& span) {
  return tooltip({timeline.names[span.name],
                  timeline.programs[timeline.lanes[span.lane].program] +
                      (span.microbatch >= 0 ? QString(", micro-batch %1").arg(span.microbatch) : ""),
                  spoken_time(span.end_s - span.start_s) + ", from " + spoken_time(span.start_s),
                  part_name(timeline.activities[span.activity].toStdString())});
}

/// The longest forward pass is of the model's layers, and not of its embedding or its optimizer.
bool is_better_example(const StepTimeline& timeline, const StepTimeline::Span& one, const StepTimeline::Span& other) {
  const auto rank_of = [&](const StepTimeline::Span& span) {
    return std::pair(timeline.names[span.name].contains("forward"), span.end_s - span.start_s);
  };
  return rank_of(one) > rank_of(other);
}

}  // namespace

TimelineView::TimelineView(Workspace& workspace)
    : PartView(workspace, "timeline", read_timeline), jobs_(named_combo("job")), layer_card_(card_of({layer_})) {
  add_control("Job", jobs_);
  connect(jobs_, &QComboBox::currentIndexChanged, this, [this] { present_again(); });
  gantt_->setMinimumHeight(16 * fontMetrics().height());
  gantt_->clicked.listen(this, [this](int span) { open_layer(span); });
  workspace.moved.listen(this, [this] {
    has_moved_ = true;
    present_again();
  });

  layer_->setFixedHeight(9 * fontMetrics().height());
  body()->addWidget(card_of({gantt_, legend_}), 1);
  body()->addWidget(layer_card_);
}

std::pair<QString, QString> TimelineView::excuse(const Result& /*result*/, const StepTimeline* part) const {
  if (part == nullptr || !part->spans.empty()) return {};
  return {"This design has no step to show", "A timeline needs a training job with a model or a trace."};
}

QString TimelineView::present() {
  const auto timeline = part();
  QStringList jobs;
  for (const QString& program : timeline->programs) jobs.push_back(job_of(program));
  jobs.removeDuplicates();
  offer_choices(jobs_, jobs);
  if (std::exchange(has_moved_, false)) choose_running_job();
  Axis lanes{.title = "One step of " + jobs_->currentText(), .kind = Axis::Kind::labelled};
  const std::vector<Range> places = place_lanes(*timeline, jobs_->currentText(), lanes);
  Gantt::Content content{.label_of = [timeline](int span) { return timeline->names[timeline->spans[span].name]; },
                         .tip_of = [timeline](int span) { return span_tip(*timeline, timeline->spans[span]); },
                         .faintest = 0.4F};
  std::map<std::pair<int, int>, QRgb> colours;
  std::map<QString, QColor> kinds;
  Range time{0, 1e-9};
  int longest_layer = -1;
  for (int number = 0; number < core::count_of(timeline->spans); ++number) {
    const StepTimeline::Span& span = timeline->spans[number];
    if (places[span.lane].span() == 0) continue;
    const auto [colour, is_new] = colours.try_emplace({span.activity, span.name});
    if (is_new) {
      const auto [kind, place] = kind_of(timeline->activities[span.activity], timeline->names[span.name]);
      colour->second = (kinds[kind] = theme().part(place)).rgb();
    }
    content.blocks.push_back({span.start_s, span.end_s, static_cast<float>(places[span.lane].low),
                              static_cast<float>(places[span.lane].high), 1, colour->second, number});
    time.include(span.end_s);
    if (span.layer >= 0 && (longest_layer < 0 || is_better_example(*timeline, span, timeline->spans[longest_layer])))
      longest_layer = number;
  }
  layer_card_->setVisible(longest_layer >= 0);
  if (longest_layer >= 0) open_layer(longest_layer);
  for (const auto& layer : timeline->layers) {
    for (const StepTimeline::Part& part : layer) {
      const auto [kind, place] = kind_of(part.activity, "");
      if (part.is_collective) kinds[kind] = theme().part(place);
    }
  }

  std::vector<Legend::Entry> legend;
  legend.reserve(kinds.size());
  for (const auto& [kind, colour] : kinds) legend.push_back({kind, colour});
  std::stable_partition(legend.begin(), legend.end(), [](const auto& entry) { return entry.text.endsWith("ward"); });
  legend_->set_entries(legend);
  gantt_->set_axes({"Time into the step", "time_s", time}, lanes);
  gantt_->set_content(std::move(content));
  const Result& result = *design().result;
  const auto keys = result.keys_of_job(jobs_->currentText());
  if (!keys || result.text(*keys + "bottleneck").isEmpty()) return {};
  return "A step takes " + spoken_time(result.figure(*keys + "step_time_s")) + ": " + result.text(*keys + "bottleneck");
}

void TimelineView::choose_running_job() {
  const double time_s = seconds_into(workspace(), design());
  const auto is_running = [&](int choice) {
    const auto [start_s, end_s] = design().result->span_of_job(jobs_->itemText(choice));
    return start_s <= time_s && time_s < end_s;
  };

  for (int choice = 0; choice < jobs_->count() && !is_running(jobs_->currentIndex()); ++choice) {
    if (is_running(choice)) choose_quietly(jobs_, choice);
  }
}

void TimelineView::open_layer(int span) {
  const auto timeline = part();
  const StepTimeline::Span& whole = timeline->spans[span];
  if (whole.layer < 0) return;

  const auto parts = std::shared_ptr<const std::vector<StepTimeline::Part>>(timeline, &timeline->layers[whole.layer]);
  Gantt::Content content{
      .label_of = [parts](int id) { return parts->at(id).name; },
      .tip_of =
          [parts](int id) {
            const StepTimeline::Part& part = parts->at(id);
            return tooltip({part.name, spoken_time(part.end_s - part.start_s), part_name(part.activity.toStdString())});
          },
      .faintest = 0.4F};
  const QString name = QString(timeline->names[whole.name]).remove(QRegularExpression(" x \\d+$"));
  Range time{0, 1e-9};
  for (int id = 0; const StepTimeline::Part& part : *parts) {
    const float top = part.is_collective ? 1 : 0;
    content.blocks.push_back(
        {part.start_s, part.end_s, top, top + 1, 1, theme().part(kind_of(part.activity, name).second).rgb(), id++});
    time.include(part.end_s);
  }

  const QString stage = timeline->programs[timeline->lanes[whole.lane].program].section(": ", -1);
  Axis lanes{"Inside " + name + " (" + stage + "); click another pass to open it", "", {0, 2}, Axis::Kind::labelled};
  lanes.labels = {{0.5, "kernels"}, {1.5, "collectives"}};
  layer_->set_axes({"Time into the pass, alone and at the catalog's speed", "time_s", time}, lanes);
  layer_->set_content(std::move(content));
}

std::string TimelineView::csv() const {
  const StepTimeline& timeline = *part();
  std::string csv = csv_row({"program", "lane", "activity", "name", "microbatch", "start_s", "end_s"});
  for (const StepTimeline::Span& span : timeline.spans) {
    const StepTimeline::Lane& lane = timeline.lanes[span.lane];
    csv += csv_row({timeline.programs[lane.program], lane.name, timeline.activities[span.activity],
                    timeline.names[span.name], span.microbatch >= 0 ? QString::number(span.microbatch) : "",
                    exact(span.start_s), exact(span.end_s)});
  }
  return csv;
}

}  // namespace racktwin::gui
