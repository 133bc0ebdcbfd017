#include "gui/views/sweep_view.hpp"

#include <QAbstractItemModel>
#include <QAction>
#include <QBoxLayout>
#include <QFrame>
#include <QHBoxLayout>
#include <QHeaderView>
#include <QItemSelectionModel>
#include <QModelIndex>
#include <QScrollBar>
#include <QSignalBlocker>
#include <QSizePolicy>
#include <QString>
#include <QStringList>
#include <QTableView>
#include <QWidget>
#include <algorithm>
#include <array>
#include <map>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/spoken.hpp"
#include "gui/data/results/sweep_columns.hpp"
#include "gui/data/wording.hpp"
#include "gui/views/sweep_plot.hpp"
#include "gui/widgets/pieces.hpp"

namespace racktwin::gui {

SweepView::SweepView(Workspace& workspace, Studies& studies)
    : View(workspace, "sweep"),
      studies_(studies),
      study_(named_combo("study")),
      table_(new TableView("sweep table", rows_model_)) {
  connect(start_, &QPushButton::clicked, this, [this] { window()->findChild<QAction*>("sweep")->trigger(); });
  connect(study_, &QComboBox::currentIndexChanged, this,
          [this](int chosen) { studies_.choose(studies_.sweeps().at(chosen)); });
  add_control("Study", study_);
  add_control("", start_);
  QFrame* upper = card_of({scatter_, legend_});
  QFrame* lower = card_of({table_});
  static_cast<QBoxLayout*>(upper->layout())->insertLayout(0, make_axis_row());
  static_cast<QBoxLayout*>(lower->layout())->insertLayout(0, make_filter_row());
  scatter_->setMinimumHeight(14 * fontMetrics().height());
  table_->setMinimumHeight(8 * fontMetrics().height());
  splitter_->setHandleWidth(10);
  splitter_->setChildrenCollapsible(false);
  splitter_->addWidget(upper);
  splitter_->addWidget(lower);
  splitter_->setSizes({590, 410});
  body()->addWidget(splitter_, 1);
  body()->addWidget(growth_, 1);
  growth_->chosen.listen(this, [this](int stage) { studies_.add_row(stage); });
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
  offer_studies();
  start_->setEnabled(workspace().selected() != nullptr);
  const bool is_new = std::exchange(sweep_, studies_.sweep()) != studies_.sweep();
  splitter_->setVisible(!sweep_->growth);
  growth_->setVisible(sweep_->growth.has_value());
  if (sweep_->growth) {
    if (is_new || is_restyled) growth_->set_growth({sweep_, &*sweep_->growth});
    return show_page(sweep_->verdict, sweep_->reasons.join('\n'));
  }
  if (sweep_->rows == 0 && !sweep_->verdict.isEmpty())
    return show_message(sweep_->verdict, sweep_->reasons.join('\n'), {"export html", "next study", "close study"});
  if (ordered_columns(*sweep_, true).empty() || sweep_->rows == 0)
    return show_message("This sweep has no results", sweep_->file + " has no rows, or no column to plot.",
                        {"sweep", "next study", "close study"});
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

void SweepView::offer_studies() {
  const auto sweeps = studies_.sweeps();
  QStringList names;
  for (const auto& sweep : sweeps) names.push_back(sweep->name());
  offer_choices(study_, names);

  choose_quietly(study_, std::ranges::find(sweeps, studies_.sweep()) - sweeps.begin());
}

void SweepView::offer_columns() {
  const std::vector<int> columns = ordered_columns(*sweep_, true);
  const std::array<int, 2> usual = usual_axes(*sweep_);
  for (const AxisChoice* choice : {&x_, &y_}) {
    const QSignalBlocker quiet(choice->column);
    choice->column->clear();
    for (const int column : columns)
      choice->column->addItem(label_of(sweep_->columns[column].key), sweep_->columns[column].key);
    choice->column->setCurrentIndex(choice->column->findData(sweep_->columns[usual.at(choice == &x_ ? 0 : 1)].key));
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
  choose_quietly(choice.direction, is_higher_better(choice.column->currentData().toString()) ? 1 : 0);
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
  show_page(title, "From “" + sweep_->name() +
                       (unfit > 0 ? "”; " + qt(core::grouped(unfit)) + " not feasible. " : "”. ") +
                       "Click a point to add it to the comparison.");
}

void SweepView::fill_table() {
  const std::vector<int> columns =
      table_columns(*sweep_, {objective(x_).column, objective(y_).column}, all_columns_->isChecked());
  rows_model_->show(sweep_, front_only_->isChecked() ? front_ : rows_, columns, front_);
  table_->fit_columns(all_columns_->isChecked() ? TableView::Overflow::scrolls : TableView::Overflow::is_hidden);
}

void SweepView::fill_scatter() {
  plot_sweep({sweep_,
              rows_,
              front_,
              {objective(x_).column, objective(y_).column},
              sweep_->find(colouring_->currentData().toString()),
              design_colours_},
             *scatter_, *legend_);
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
