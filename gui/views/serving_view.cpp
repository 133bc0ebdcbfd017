#include "gui/views/serving_view.hpp"

#include <QAction>
#include <QHBoxLayout>
#include <QPushButton>

#include "gui/data/wording.hpp"
#include "gui/widgets/pieces.hpp"
#include "gui/widgets/theme.hpp"
#include "plan/batch/figures.hpp"

namespace racktwin::gui {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 3> latencies_shown{
    {{"first_token_s", "First token"}, {"next_token_s", "Next token"}, {"latency_s", "Whole request"}}};

double served_figure(const core::Json& job, const std::string& key) {
  return plan::figure_at(job, key).value_or(absent);
}

}  // namespace

ServingView::ServingView(Workspace& workspace, Studies& studies)
    : View(workspace, "serving"), studies_(studies), frontier_card_(card_of({frontier_})) {
  auto* search = new QPushButton("Find the frontier");
  search->setObjectName("find frontier");
  connect(search, &QPushButton::clicked, this, [this] {
    if (const Design* design = this->workspace().selected())
      this->workspace().attempt([&] { studies_.find_frontier(*design); });
  });
  add_control("", search);
  auto* fleet = new QPushButton("Size the fleet…");
  connect(fleet, &QPushButton::clicked, this, [this] { window()->findChild<QAction*>("purchase")->trigger(); });
  add_control("", fleet);
  studies.changed.listen(this, [this] { request_refresh(); });

  auto* row = new QHBoxLayout;
  for (const auto& [key, title] : latencies_shown) {
    const auto [label, bars] =
        latencies_.emplace_back(plain_label(title, Tone::plain, 1, true), new Bars(key, Qt::Vertical));
    bars->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    row->addWidget(card_of({label, bars}), 1);
  }
  frontier_->setMinimumHeight(15 * fontMetrics().height());
  body()->addWidget(jobs_);
  body()->addWidget(legend_);
  body()->addLayout(row, 1);
  body()->addWidget(frontier_card_, 2);
}

void ServingView::refresh(bool /*is_restyled*/) {
  const std::vector<Shown> designs = workspace().compared();
  if (designs.empty()) return show_absence(workspace().selected());

  std::vector<Served> jobs;
  std::vector<std::vector<std::string>> rows{
      {"job", "GPUs", "requests", "answer tokens", "first token, p99", "next token, p99", "a million tokens"}};
  for (const Shown& design : designs) {
    for (int own = 0; const core::Json& job : design.result->at("jobs")) {
      if (!job.contains("latency_s")) continue;
      jobs.push_back({design.name + ", " + qt(job.at("name")),
                      own == 0 ? theme().design(design.colour) : theme().part(own), &job});
      ++own;
      auto& row = rows.emplace_back(std::vector{jobs.back().name.toStdString()});
      for (const char* key : {"gpus", "samples_per_s", "output_tokens_per_s", "first_token_s.p99", "next_token_s.p99",
                              "per_million_output_tokens.cost"})
        row.push_back(spoken(key, served_figure(job, key)).toStdString());
    }
  }
  if (jobs.empty())
    return show_message("No ticked design serves a model", "Start one, or add a serving job to a design.",
                        {"new", "add serving"});

  jobs_->show_rows(rows);
  show_latencies(jobs);
  const Design* selected = workspace().selected();
  const auto& answer = studies_.frontier();
  const bool is_current =
      answer && selected != nullptr && answer->design == selected->id && answer->text == selected->text;
  frontier_card_->setVisible(is_current && answer->json.contains(core::Json::json_pointer("/layouts/0/next_token_s")));
  if (!frontier_card_->isHidden()) show_frontier(jobs, answer);

  const core::Json& first = *jobs.front().job;
  show_page(jobs.front().name + " answers in " + spoken_time(served_figure(first, "latency_s.p50")) + " at the median",
            first.value("keeps_up", true) ? "" : "It cannot sustain its rate, so its queue keeps growing.", designs);
}

void ServingView::show_latencies(const std::vector<Served>& jobs) {
  std::vector<Legend::Entry> legend;
  for (std::size_t chart = 0; chart < latencies_.size(); ++chart) {
    const auto& [key, title] = latencies_shown.at(chart);
    Bars::Content content{.figure = key, .categories = {"p50", "p90", "p99"}, .category_title = "Percentile"};
    for (const Served& served : jobs) {
      Bars::Set& set = content.sets.emplace_back(Bars::Set{served.name, served.colour});
      for (const QString& share : content.categories)
        set.values.push_back(plan::figure_at(*served.job, key + ("." + share.toStdString())).value_or(0));
      if (chart == 0) legend.push_back({served.name, served.colour, Legend::Shape::dot});
    }
    content.tip_of = [sets = content.sets](int set, int share) {
      return tooltip({sets[set].name, spoken_time(sets[set].values[share])});
    };
    latencies_[chart].second->set_content(content);
    latencies_[chart].second->setMaximumHeight(QWIDGETSIZE_MAX);
    latencies_[chart].first->setText(title + (" (" + latencies_[chart].second->unit() + ")"));
  }
  legend_->set_entries(legend);
}

void ServingView::show_frontier(const std::vector<Served>& jobs, const std::shared_ptr<const Studies::Answer>& answer) {
  std::vector<Scatter::Point> points;
  Scatter::Guide front{.colour = theme().muted};
  Range speeds{0, 0};
  Range rates{0, 0};
  const auto add = [&](double speed, double rate, int id, const QColor& colour, Scatter::Mark mark) {
    points.push_back({speed, rate, id, colour, mark});
    speeds.include(1.05 * speed);
    rates.include(1.1 * rate);
  };
  for (int id = 0; const core::Json& layout : answer->json["layouts"]) {
    add(1 / served_figure(layout, "next_token_s"), served_figure(layout, "output_tokens_per_s_per_gpu"), id++,
        theme().muted, Scatter::Mark::dot);
    front.values << QPointF(points.back().x, points.back().y);
  }
  QStringList names;
  for (const auto& [name, colour, job] : jobs) {
    if (!(served_figure(*job, "next_token_s.mean") > 0)) continue;
    names.push_back(name);
    add(1 / served_figure(*job, "next_token_s.mean"),
        served_figure(*job, "output_tokens_per_s") / served_figure(*job, "gpus"), -static_cast<int>(names.size()) - 1,
        colour, Scatter::Mark::ringed);
  }

  frontier_->set_axes({"Tokens a second for each user", "", speeds},
                      {"The frontier: tokens a second for each GPU", "", rates});
  frontier_->set_points(points, {front}, [answer, names](int id) {
    if (id < 0) return tooltip({names[-id - 2], "At its own load"});
    const core::Json& layout = answer->json["layouts"][id];
    return tooltip({qt(layout["parallelism"].dump()).remove('"'), counted(layout["clients"], "client"),
                    spoken("cost", served_figure(layout, "per_million_output_tokens.cost")) + " a million tokens"});
  });
}

}  // namespace racktwin::gui
