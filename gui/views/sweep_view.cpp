#include "gui/views/sweep_view.hpp"

#include <QAbstractItemModel>
#include <QAction>
#include <QBoxLayout>
#include <QColor>
#include <QDir>
#include <QFileInfo>
#include <QFrame>
#include <QHBoxLayout>
#include <QHeaderView>
#include <QItemSelectionModel>
#include <QModelIndex>
#include <QPointF>
#include <QPolygonF>
#include <QScrollBar>
#include <QSignalBlocker>
#include <QSizePolicy>
#include <QSplitter>
#include <QString>
#include <QStringList>
#include <QTableView>
#include <QWidget>
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/spoken.hpp"
#include "gui/data/wording.hpp"
#include "gui/widgets/pieces.hpp"
#include "gui/widgets/theme.hpp"

namespace racktwin::gui {
namespace {

bool varies(const Sweep::Column& column) {
  Range range = Range::none();
  for (const double value : column.values) range.include(value);
  return range.span() > 0;
}

bool has_values(const Sweep::Column& column) {
  return std::ranges::any_of(column.values, [](double value) { return !std::isnan(value); });
}

/// The inputs, then the headlines, and with `all` the other figures.
std::vector<int> ordered_columns(const Sweep& sweep, bool all) {
  std::vector<int> columns(sweep.status);
  std::iota(columns.begin(), columns.end(), 0);
  for (const plan::Headline& headline : plan::headlines()) {
    if (const int column = sweep.find(qt(headline.key)); column > sweep.status && has_values(sweep.columns[column]))
      columns.push_back(column);
  }
  for (int column = sweep.status + 1; all && column < core::count_of(sweep.columns); ++column) {
    if (column != sweep.reason && std::ranges::count(columns, column) == 0 && has_values(sweep.columns[column]))
      columns.push_back(column);
  }
  return columns;
}

Axis axis_for(const Sweep::Column& column, const std::vector<int>& rows) {
  Axis axis{label_of(column.key), column.key, Range::none()};
  for (const int row : rows) axis.range.include(column.values[row]);
  axis.range = axis.range.padded(0.06);
  if (column.labels.isEmpty()) return axis;
  axis.kind = Axis::Kind::labelled;
  axis.range = {-0.5, core::count_of(column.labels) - 0.5};
  for (int label = 0; label < column.labels.size(); ++label)
    axis.labels.push_back({static_cast<double>(label), column.labels[label]});
  return axis;
}

/// A colour for each distinct value of a column: one of its own where they are few, else a place on a scale.
std::map<double, QColor> colours_by_value(const Sweep::Column& column, std::vector<Legend::Entry>& legend) {
  std::map<double, int> examples;
  for (int row = 0; row < core::count_of(column.values); ++row) {
    if (!std::isnan(column.values[row])) examples.try_emplace(column.values[row], row);
  }
  std::map<double, QColor> colours;
  const int count = core::count_of(examples);
  const bool are_kinds = !column.labels.isEmpty() && count <= 10;
  int rank = 0;
  for (const auto& [value, row] : examples) {
    colours[value] =
        are_kinds ? theme().part(rank) : theme().heat(std::round(24.0 * rank / std::max(1, count - 1)) / 24);
    if (count <= 10 || rank == count - 1 || rank % core::divide_up(count, 4) == 0)
      legend.push_back({column.text(row), colours[value], Legend::Shape::dot});
    ++rank;
  }
  return colours;
}

QString row_tip(const Sweep& sweep, int row, std::initializer_list<int> axes) {
  QStringList lines{QString("Row %1").arg(row + 1)};
  for (int number = 0; number < core::count_of(sweep.columns); ++number) {
    const Sweep::Column& column = sweep.columns[number];
    const bool explains = !sweep.is_ok(row) && (number == sweep.status || number == sweep.reason);
    if ((column.is_input || explains || std::ranges::count(axes, number) > 0) && !column.text(row).isEmpty())
      lines.push_back(label_of(column.key) + ": " + column.text(row));
  }
  return tooltip(lines << "Click to add it to the comparison.");
}

}  // namespace

SweepView::SweepView(Workspace& workspace, Studies& studies)
    : View(workspace, "sweep"), studies_(studies), table_(new TableView("sweep table", rows_model_)) {
  auto* start = new QPushButton("New sweep…");
  connect(start, &QPushButton::clicked, this, [this] { window()->findChild<QAction*>("sweep")->trigger(); });
  add_control("", start);
  QFrame* upper = card_of({scatter_, legend_});
  QFrame* lower = card_of({table_});
  static_cast<QBoxLayout*>(upper->layout())->insertLayout(0, make_axis_row());
  static_cast<QBoxLayout*>(lower->layout())->insertLayout(0, make_filter_row());
  scatter_->setMinimumHeight(14 * fontMetrics().height());
  table_->setMinimumHeight(8 * fontMetrics().height());
  auto* splitter = new QSplitter(Qt::Vertical);
  splitter->setHandleWidth(10);
  splitter->setChildrenCollapsible(false);
  splitter->addWidget(upper);
  splitter->addWidget(lower);
  splitter->setSizes({590, 410});
  body()->addWidget(splitter, 1);
  table_->horizontalHeader()->setSortIndicator(0, Qt::AscendingOrder);
  table_->setSortingEnabled(true);
  studies.changed.listen(this, [this] { request_refresh(); });
  scatter_->clicked.listen(this, [this](int row) {
    select_row(row);
    studies_.add_row(row);
  });
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          [this](const QModelIndex& index) { select_row(rows_model_->row_at(index)); });
  connect(rows_model_, &QAbstractItemModel::modelReset, this, [this] { select_row(-1); });
  connect(table_, &QTableView::activated, this,
          [this](const QModelIndex& index) { studies_.add_row(rows_model_->row_at(index)); });
  connect(add_, &QPushButton::clicked, this, [this] { studies_.add_row(rows_model_->row_at(table_->currentIndex())); });
}

QLayout* SweepView::make_axis_row() {
  auto* row = new QHBoxLayout;
  for (const auto& [choice, name] : {std::pair{&x_, QString("x")}, {&y_, QString("y")}}) {
    *choice = {named_combo(name + " axis"), named_combo(name + " direction", {"lower is better", "higher is better"})};
    row->addWidget(plain_label(name.toUpper(), Tone::muted));
    row->addWidget(choice->column, 1);
    row->addWidget(choice->direction);
    row->addSpacing(10);
    connect(choice->direction, &QComboBox::currentIndexChanged, this, [this] { choose_rows(); });
    connect(choice->column, &QComboBox::currentIndexChanged, this, [this, changed = choice] {
      take_usual_direction(*changed);
      choose_rows();
    });
  }
  colouring_ = named_combo("colour by");
  connect(colouring_, &QComboBox::currentIndexChanged, this, [this] { fill_scatter(); });
  row->addWidget(plain_label("Colour", Tone::muted));
  row->addWidget(colouring_, 1);
  row->addStretch();
  for (QComboBox* combo : {x_.column, y_.column, colouring_}) {
    combo->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    combo->setMinimumContentsLength(8);
    combo->view()->setMinimumWidth(24 * fontMetrics().height());
  }
  return row;
}

QLayout* SweepView::make_filter_row() {
  filter_->setObjectName("filter");
  filter_->setPlaceholderText("Filter, as in: roce, mfu > 40%, time < 90 days");
  filter_note_ = plain_label("", Tone::muted);
  filter_note_->setObjectName("filter note");
  filter_note_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  front_only_->setObjectName("front only");
  all_columns_->setObjectName("all columns");
  add_->setObjectName("add row");
  connect(filter_, &QLineEdit::textChanged, this, [this] { choose_rows(); });
  for (QCheckBox* box : {front_only_, all_columns_}) connect(box, &QCheckBox::toggled, this, [this] { fill_table(); });
  auto* row = new QHBoxLayout;
  row->setSpacing(10);
  row->addWidget(filter_, 1);
  row->addWidget(filter_note_, 1);
  for (QWidget* widget : std::initializer_list<QWidget*>{front_only_, all_columns_, add_}) row->addWidget(widget);
  return row;
}

void SweepView::refresh(bool is_restyled) {
  if (!studies_.sweep()) {
    return show_message("No sweep is open",
                        "Vary a design's settings to see what each choice buys, let a plan search for the designs that "
                        "meet your goals, or open the folder of an earlier one.",
                        {"sweep", "plan", "open folder", "example sweep"});
  }
  const bool is_new = std::exchange(sweep_, studies_.sweep()) != studies_.sweep();
  if (sweep_->rows == 0 && !sweep_->verdict.isEmpty())
    return show_message(sweep_->verdict, sweep_->reasons.join('\n'), {"export html"});
  if (ordered_columns(*sweep_, true).empty() || sweep_->rows == 0)
    return show_message("This sweep has no results", sweep_->file + " has no rows, or no column to plot.", {"sweep"});
  std::map<int, int> colours;
  for (int row = 0; row < sweep_->rows; ++row) {
    if (const Design* design = studies_.design_of(row)) colours[row] = design->colour;
  }
  const bool is_recoloured = std::exchange(design_colours_, colours) != colours;
  rows_model_->set_colours([colours](int row) { return colours.contains(row) ? colours.at(row) : -1; });
  if (is_new) {
    offer_columns();
    choose_rows();
    table_->sortByColumn(sweep_->status + 1, Qt::AscendingOrder);
    table_->fit_columns(all_columns_->isChecked() ? TableView::Overflow::scrolls : TableView::Overflow::is_hidden);
  } else if (is_restyled || is_recoloured) {
    fill_scatter();
  }
}

void SweepView::offer_columns() {
  const std::vector<int> columns = ordered_columns(*sweep_, true);
  // The usual pair of goals, else the first figures that vary.
  std::vector<int> goals;
  for (const char* key : {"duration_s", "plan.cost", "cost.total"}) goals.push_back(sweep_->find(key));
  std::ranges::copy_if(columns, std::back_inserter(goals), [&](int column) {
    return !sweep_->columns[column].is_input && sweep_->columns[column].labels.isEmpty();
  });
  std::erase_if(goals, [&](int column) { return column < 0 || !varies(sweep_->columns[column]); });
  for (const AxisChoice* choice : {&x_, &y_}) {
    const QSignalBlocker quiet(choice->column);
    choice->column->clear();
    for (const int column : columns)
      choice->column->addItem(label_of(sweep_->columns[column].key), sweep_->columns[column].key);
    const int goal = !goals.empty() ? goals.front() : choice == &x_ ? columns.front() : columns.back();
    choice->column->setCurrentIndex(choice->column->findData(sweep_->columns[goal].key));
    std::erase(goals, goal);
    take_usual_direction(*choice);
  }
  const QSignalBlocker quiet(colouring_);
  colouring_->clear();
  colouring_->addItem("none");
  for (const int column : ordered_columns(*sweep_, false))
    colouring_->addItem(label_of(sweep_->columns[column].key), sweep_->columns[column].key);
  const QSignalBlocker quiet_filter(filter_);
  filter_->clear();
}

void SweepView::take_usual_direction(const AxisChoice& choice) {
  const QString key = choice.column->currentData().toString();
  const auto headline = std::ranges::find(plan::headlines(), key.toStdString(), &plan::Headline::key);
  const QSignalBlocker quiet(choice.direction);
  choice.direction->setCurrentIndex((headline != plan::headlines().end()
                                         ? headline->better == plan::Headline::Better::higher
                                         : key.endsWith("_per_s"))
                                        ? 1
                                        : 0);
}

Objective SweepView::objective(const AxisChoice& choice) const {
  return {sweep_->find(choice.column->currentData().toString()), choice.direction->currentIndex() == 1};
}

void SweepView::choose_rows() {
  try {
    rows_ = rows_matching(*sweep_, filter_->text());
    filter_note_->setText(qt(core::grouped(core::count_of(rows_))) + " of " + counted(sweep_->rows, "row"));
    set_tone(filter_note_, Tone::muted);
  } catch (const core::ValueError& error) {
    filter_note_->setText(error.what());
    set_tone(filter_note_, Tone::bad);
  }
  filter_note_->setToolTip(tooltip({filter_note_->text()}));
  front_ = front_of(*sweep_, rows_, objective(x_), objective(y_));
  fill_table();
  fill_scatter();
  const auto unfit = std::ranges::count_if(rows_, [&](int row) { return !sweep_->is_ok(row); });
  const QString title = qt(core::grouped(core::count_of(front_))) + " of " + counted(core::count_of(rows_), "design") +
                        (front_.size() == 1 ? " is" : " are") + " on the front of " + x_.column->currentText() +
                        " against " + y_.column->currentText();
  if (!sweep_->verdict.isEmpty())
    return show_page(sweep_->verdict, sweep_->reasons.mid(0, 2).join('\n') + "\n" + title + ".");
  show_page(title, "From the folder “" + QFileInfo(sweep_->file).dir().dirName() +
                       (unfit > 0 ? "”; " + qt(core::grouped(unfit)) + " not feasible. " : "”. ") +
                       "Click a point to add it to the comparison.");
}

void SweepView::fill_table() {
  std::vector<int> columns = ordered_columns(*sweep_, all_columns_->isChecked());
  const std::array axes{objective(x_).column, objective(y_).column};
  if (!all_columns_->isChecked() && sweep_->rows > 1)
    std::erase_if(columns, [&](int column) { return !varies(sweep_->columns[column]) && column > sweep_->status; });
  for (const int axis : {axes[1], axes[0]}) {
    if (axis < sweep_->status) continue;
    std::erase(columns, axis);
    columns.insert(columns.begin() + sweep_->status, axis);
  }
  columns.insert(columns.begin() + sweep_->status, sweep_->status);
  const auto leading = sweep_->status + 1 + std::ranges::count_if(std::set{axes[0], axes[1]}, [&](int axis) {
                         return axis > sweep_->status;
                       });
  if (sweep_->reason >= 0 && has_values(sweep_->columns[sweep_->reason]))
    columns.insert(columns.begin() + leading, sweep_->reason);
  rows_model_->show(sweep_, front_only_->isChecked() ? front_ : rows_, columns, front_);
  table_->fit_columns(all_columns_->isChecked() ? TableView::Overflow::scrolls : TableView::Overflow::is_hidden);
}

void SweepView::fill_scatter() {
  const Objective across = objective(x_);
  const Objective up = objective(y_);
  const Sweep::Column& x = sweep_->columns[across.column];
  const Sweep::Column& y = sweep_->columns[up.column];
  const int coloured = sweep_->find(colouring_->currentData().toString());
  std::vector<Legend::Entry> legend;
  const auto colours = coloured >= 0 ? colours_by_value(sweep_->columns[coloured], legend) : std::map<double, QColor>{};
  if (coloured < 0)
    legend = {{"on the front", theme().text, Legend::Shape::dot},
              {"dominated", faded(theme().muted, 0.5), Legend::Shape::dot}};
  if (!std::ranges::all_of(rows_, [&](int row) { return sweep_->is_ok(row); }))
    legend.push_back({"not feasible", theme().bad, Legend::Shape::cross});
  const std::set<int> front(front_.begin(), front_.end());
  std::vector<Scatter::Point> points;
  for (const int row : rows_) {
    if (std::isnan(x.values[row]) || std::isnan(y.values[row])) continue;
    const double value = coloured >= 0 ? sweep_->columns[coloured].values[row] : absent;
    const QColor colour = !std::isnan(value) ? colours.at(value) : front.contains(row) ? theme().text : theme().muted;
    Scatter::Point point{x.values[row], y.values[row], row, colour};
    if (!front.contains(row))
      std::tie(point.colour, point.mark) = std::pair(faded(colour, coloured >= 0        ? 0.75
                                                                   : rows_.size() > 500 ? 0.22
                                                                                        : 0.6),
                                                     Scatter::Mark::small);
    if (!sweep_->is_ok(row))
      std::tie(point.colour, point.mark) = std::pair(faded(theme().bad, 0.55), Scatter::Mark::cross);
    if (design_colours_.contains(row))
      std::tie(point.colour, point.mark) = std::pair(theme().design(design_colours_.at(row)), Scatter::Mark::ringed);
    points.push_back(point);
  }
  std::ranges::stable_sort(points, {}, [](const Scatter::Point& point) {
    return point.mark == Scatter::Mark::cross ? -1 : static_cast<int>(point.mark);
  });
  // A staircase, since nothing is known between two designs.
  QPolygonF stairs;
  for (const int row : front_) {
    if (!stairs.isEmpty()) stairs << QPointF(x.values[row], stairs.back().y());
    stairs << QPointF(x.values[row], y.values[row]);
  }
  for (const auto& [row, colour] : design_colours_)
    legend.push_back({QString("row %1").arg(row + 1), theme().design(colour), Legend::Shape::dot});
  legend_->set_entries(legend);
  scatter_->set_axes(axis_for(x, rows_), axis_for(y, rows_));
  scatter_->set_points(std::move(points), {{stairs, theme().accent}}, [sweep = sweep_, across, up](int row) {
    return row_tip(*sweep, row, {across.column, up.column});
  });
}

void SweepView::select_row(int row) {
  const QModelIndex index = rows_model_->index_of(row);
  scatter_->set_selected(row);
  add_->setEnabled(index.isValid());
  if (!index.isValid()) return;
  if (table_->currentIndex().row() != index.row()) table_->selectRow(index.row());
  const int scrolled = table_->horizontalScrollBar()->value();
  table_->scrollTo(index);
  table_->horizontalScrollBar()->setValue(scrolled);
}

}  // namespace racktwin::gui
