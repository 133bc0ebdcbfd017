#pragma once

#include <QComboBox>
#include <QString>
#include <string>
#include <utility>

#include "gui/data/results/operations.hpp"
#include "gui/views/result_parts.hpp"
#include "gui/widgets/gantt.hpp"
#include "gui/widgets/legend.hpp"
#include "gui/widgets/line_plot.hpp"
#include "gui/widgets/pieces.hpp"
#include "gui/widgets/table_card.hpp"

namespace racktwin::gui {

/// The selected design's jobs over nodes and time, with the queue, the utilization and the failures.
class OperationsView : public PartView<Operations> {
 public:
  explicit OperationsView(Workspace& workspace);

  [[nodiscard]] std::string csv() const override;

 protected:
  [[nodiscard]] std::pair<QString, QString> excuse(const Result& result, const Operations* part) const override;
  QString present() override;

 private:
  void mark_moment();
  void show_jobs(const Axis& time);
  void show_series(const Axis& time);

  QComboBox* colouring_;
  QComboBox* form_ = named_combo("show as", {"charts", "tables"});
  TableCard* tenants_ = new TableCard("tenants", "Tenants", 6);
  TableCard* waits_ = new TableCard("waiting jobs", "The jobs that waited longest", 13);
  QWidget* tables_ = new QWidget;
  QFrame* charts_ = nullptr;
  FigureStrip* figures_ = new FigureStrip;
  Legend* legend_ = new Legend;
  Gantt* gantt_;
  LinePlot* utilization_;
  LinePlot* down_;
  LinePlot* queue_;
};

}  // namespace racktwin::gui
