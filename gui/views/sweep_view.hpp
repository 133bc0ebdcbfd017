#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSplitter>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "gui/data/designs/studies.hpp"
#include "gui/data/models/sweep_table.hpp"
#include "gui/data/results/sweep_rows.hpp"
#include "gui/views/growth_panel.hpp"
#include "gui/views/view.hpp"
#include "gui/widgets/legend.hpp"
#include "gui/widgets/scatter.hpp"
#include "gui/widgets/table_view.hpp"

namespace racktwin::gui {

/// The open sweep as a scatter with its Pareto front, linked to a table; or the stages of a plan of growth.
class SweepView : public View {
 public:
  SweepView(Workspace& workspace, Studies& studies);

  [[nodiscard]] std::string csv() const override { return sweep_->growth ? sweep_->growth->csv : rows_model_->csv(); }

 protected:
  void refresh(bool is_restyled) override;

 private:
  struct AxisChoice {
    QComboBox* column = nullptr;
    QComboBox* direction = nullptr;
  };

  QLayout* make_axis_row();
  QLayout* make_filter_row();
  void offer_studies();
  void offer_columns();
  static void take_usual_direction(const AxisChoice& choice);
  [[nodiscard]] Objective objective(const AxisChoice& choice) const;
  void choose_rows();
  void fill_table();
  void fill_scatter();
  void select_row(int row);

  Studies& studies_;
  std::shared_ptr<const Sweep> sweep_;
  std::vector<int> rows_;
  std::vector<int> front_;
  std::map<int, int> design_colours_;  // By row.
  QComboBox* study_;
  AxisChoice x_;
  AxisChoice y_;
  QComboBox* colouring_ = nullptr;
  QLineEdit* filter_ = new QLineEdit;
  QLabel* filter_note_ = nullptr;
  QCheckBox* front_only_ = new QCheckBox("Front only");
  QCheckBox* all_columns_ = new QCheckBox("All columns");
  QPushButton* start_ = new QPushButton("New sweep…");
  QPushButton* add_ = new QPushButton("Add to comparison");
  Legend* legend_ = new Legend;
  Scatter* scatter_ = new Scatter("sweep scatter");
  SweepTable* rows_model_ = new SweepTable;
  TableView* table_;
  QSplitter* splitter_ = new QSplitter(Qt::Vertical);
  GrowthPanel* growth_ = new GrowthPanel;
};

}  // namespace racktwin::gui
