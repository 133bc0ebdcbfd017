#include "gui/views/compare_view.hpp"

#include <QAbstractItemView>
#include <QColor>
#include <QHeaderView>
#include <QStringList>
#include <QVBoxLayout>
#include <algorithm>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/spoken.hpp"
#include "gui/data/designs/breakdowns.hpp"
#include "gui/data/models/comparison_grid.hpp"
#include "gui/data/wording.hpp"
#include "gui/widgets/bars.hpp"
#include "gui/widgets/pieces.hpp"
#include "gui/widgets/theme.hpp"

namespace racktwin::gui {

CompareView::CompareView(Workspace& workspace)
    : View(workspace, "compare"), table_(new TableView("comparison", figures_)), table_card_(card_of({table_})) {
  differences_only_->setObjectName("differences only");
  differences_only_->setChecked(true);
  connect(differences_only_, &QCheckBox::toggled, this, [this] { present_again(); });
  add_control("", differences_only_);
  table_->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  table_->setSelectionMode(QAbstractItemView::NoSelection);
  table_card_->layout()->setContentsMargins(5, 5, 5, 5);
  connect(table_->horizontalHeader(), &QHeaderView::sectionClicked, this, [this](int column) {
    if (column > 0) this->workspace().select(designs_[column - 1].id);
  });
  // Whether the names wrap and a scroll bar is needed shows only once the table has its width.
  connect(
      table_->horizontalHeader(), &QHeaderView::geometriesChanged, this,
      [this] { table_->setFixedHeight(table_->whole_height()); }, Qt::QueuedConnection);
  for (const auto& [name, title] : {std::pair{"step", "Step time"},
                                    {"energy", "Energy"},
                                    {"carbon", "Carbon, with embodied"},
                                    {"cost", "Cost of the run"}})
    stacks_.push_back(make_chart(name, title, Qt::Horizontal));
  memory_ = make_chart("memory", "Memory of a GPU", Qt::Vertical);
  left_->addWidget(table_card_);
  left_->addStretch(1);
  right_->addLayout(charts_);
  right_->addStretch(1);
  columns_->addLayout(left_);
  columns_->addLayout(right_);
  body()->addLayout(columns_);
  body()->addWidget(warnings_);
  body()->addStretch(1);
}

CompareView::Chart CompareView::make_chart(const QString& name, const QString& title, Qt::Orientation orientation) {
  Chart chart{title, plain_label(title, Tone::plain, 1, true), new Legend, new Bars(name, orientation)};
  chart.card = card_of({chart.label, chart.legend, chart.bars});
  chart.card->layout()->setContentsMargins(12, 8, 8, 4);
  chart.card->setParent(this);
  return chart;
}

void CompareView::refresh(bool is_restyled) {
  const std::vector<Shown> designs = workspace().compared();
  if (designs.empty()) {
    designs_.clear();
    const Design* baseline = workspace().find(workspace().baseline());
    if (baseline != nullptr || workspace().designs().empty()) return show_absence(baseline);
    return show_message("No design is ticked", "Tick up to eight designs in the list to compare them.");
  }
  if (std::exchange(designs_, designs) == designs && !is_restyled) return;
  comparison_ = compare_shown(designs);
  figures_->show(comparison_grid(designs, comparison_, differences_only_->isChecked()));
  for (const Chart& chart : stacks_) show_stacks(chart);
  show_memory();
  show_warnings();
  QStringList reasons;
  for (const Shown& design : designs) {
    for (const core::Json& reason : design.result->at("infeasible_because"))
      reasons.push_back(design.name + " is not feasible: " + qt(reason) + ".");
  }
  if (designs.size() == 1) reasons.push_back("Duplicate it and change something, or open another design, to compare.");
  show_page(qt(comparison_.verdict), reasons.join('\n'), designs);
  arrange();
}

void CompareView::show_stacks(const Chart& chart) const {
  const Stacks stacks = stacks_of(designs_, chart.bars->objectName());
  chart.card->setVisible(!stacks.parts.isEmpty());
  if (stacks.parts.isEmpty()) return;
  Bars::Content content{stacks.figure};
  std::vector<Legend::Entry> legend;
  for (const Shown& design : designs_) {
    content.categories.push_back(design.name);
    content.marks.push_back(theme().design(design.colour));
  }
  for (int part = 0; part < stacks.parts.size(); ++part) {
    content.sets.push_back({stacks.parts[part], theme().part(stacks.colours[part]), stacks.values[part]});
    legend.push_back({QString(stacks.parts[part])
                          .replace("-parallel communication", " comm.")
                          .replace("communication", "comm.")
                          .remove("waiting for the ")
                          .remove("slowdown from "),
                      theme().part(stacks.colours[part])});
  }
  content.tip_of = [stacks, names = content.categories](int part, int design) {
    double total = 0;
    for (const auto& values : stacks.values) total += values[design];
    const double value = stacks.values[part][design];
    return tooltip({names[design], stacks.parts[part] + ": " + spoken(stacks.figure, value) + ", " +
                                       qt(core::percent(value / total))});
  };
  chart.bars->set_content(content);
  chart.legend->set_entries(legend);
  const bool is_of_serving =
      chart.bars->objectName() == "step" && designs_.front().result->text("jobs.0.kind") == "serving";
  chart.label->setText((is_of_serving ? "Where a GPU's time goes" : chart.title) + " (" + chart.bars->unit() + ")");
}

void CompareView::show_memory() const {
  Bars::Content content{.figure = "memory_bytes", .category_title = "Pipeline stage"};
  std::vector<Legend::Entry> legend;
  std::vector<std::vector<StageMemory>> memories;
  for (const Shown& design : designs_) {
    const auto stages = memory_of(*design.result);
    if (stages.empty()) continue;
    memories.push_back(stages);
    while (content.categories.size() < core::count_of(stages))
      content.categories.push_back(QString::number(content.categories.size()));
    const QColor colour = theme().design(design.colour);
    content.sets.push_back({design.name, colour});
    for (const StageMemory& stage : stages) content.sets.back().values.push_back(stage.bytes);
    legend.push_back({design.name, colour, Legend::Shape::dot});
    const double capacity = design.result->figure("jobs.0.memory_capacity_bytes");
    const auto shared = std::ranges::find(content.limits, capacity, &Bars::Limit::value);
    if (shared != content.limits.end()) shared->colour = theme().muted;
    if (shared == content.limits.end() && capacity > 0)
      content.limits.push_back({capacity, colour, "capacity " + spoken(content.figure, capacity)});
  }
  memory_.card->setVisible(!memories.empty());
  if (memories.empty()) return;
  for (Bars::Set& set : content.sets) set.values.resize(content.categories.size());
  content.tip_of = [memories, legend](int design, int stage) {
    if (stage >= core::count_of(memories[design])) return QString();
    const StageMemory& memory = memories[design][stage];
    return tooltip(
        QStringList{legend[design].text + QString(", stage %1: ").arg(stage) + spoken("memory_bytes", memory.bytes)} +
        memory.parts);
  };
  memory_.bars->set_content(content);
  memory_.legend->set_entries(legend);
  memory_.label->setText(memory_.title + " (" + memory_.bars->unit() + ")");
}

void CompareView::show_warnings() const {
  QStringList lines;
  for (const Shown& design : designs_) {
    for (const QString& warning : design.result->warnings().mid(0, 8)) lines.push_back(design.name + ": " + warning);
  }
  warnings_->set_lines(lines);
}

/// The charts stand beside the table where both fit, and otherwise above it in two columns.
void CompareView::arrange() {
  const std::vector<int> widths = table_->natural_widths(TableView::shortest_cut);
  const int table_width = std::accumulate(widths.begin(), widths.end(), 14);
  const int chart_width = 22 * fontMetrics().height();
  const bool is_beside = table_width + chart_width + 50 <= width();
  columns_->setDirection(is_beside ? QBoxLayout::LeftToRight : QBoxLayout::BottomToTop);
  columns_->setStretch(0, is_beside ? table_width : 0);
  columns_->setStretch(1, is_beside ? std::min(width() - table_width - 50, table_width) : 0);
  int place = 0;
  int charts_height = 0;
  for (const Chart& chart : stacks_) {
    charts_->removeWidget(chart.card);
    const bool is_hidden = chart.card->isHidden();
    charts_->addWidget(chart.card, is_beside ? place : place / 2, is_beside ? 0 : place % 2);
    chart.card->setVisible(!is_hidden);
    place += is_hidden ? 0 : 1;
    charts_height += is_hidden ? 0 : chart.bars->maximumHeight() + 4 * fontMetrics().height();
  }
  charts_->setColumnStretch(0, 1);
  charts_->setColumnStretch(1, is_beside ? 0 : 1);
  table_->fit_columns();
  table_->setFixedHeight(table_->whole_height());
  // The memory goes under the shorter column, and never between the charts and the table.
  const bool is_hidden = memory_.card->isHidden();
  for (QVBoxLayout* column : {left_, right_}) column->removeWidget(memory_.card);
  (!is_beside || table_->height() < charts_height ? left_ : right_)->insertWidget(1, memory_.card);
  memory_.card->setVisible(!is_hidden);
}

void CompareView::resizeEvent(QResizeEvent* event) {
  View::resizeEvent(event);
  if (!designs_.empty()) arrange();
}

std::string CompareView::csv() const { return comparison_csv(comparison_); }

}  // namespace racktwin::gui
