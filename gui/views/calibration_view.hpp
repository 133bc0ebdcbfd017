#pragma once

#include <QFrame>
#include <memory>
#include <string>

#include "gui/data/designs/studies.hpp"
#include "gui/data/models/text_table.hpp"
#include "gui/views/view.hpp"
#include "gui/widgets/legend.hpp"
#include "gui/widgets/pieces.hpp"
#include "gui/widgets/scatter.hpp"
#include "gui/widgets/table_view.hpp"

namespace racktwin::gui {

/// Measured against predicted: of the profile or log that is open, else of the selected design.
class CalibrationView : public View {
 public:
  CalibrationView(Workspace& workspace, Studies& studies);

  [[nodiscard]] std::string csv() const override;

 protected:
  void refresh(bool is_restyled) override;

 private:
  void show_table();
  void show_points();

  Studies& studies_;
  std::shared_ptr<const void> source_;
  Calibration calibration_;
  TextTable* groups_ = new TextTable;
  TableView* table_;
  Legend* legend_ = new Legend;
  Scatter* diagonal_ = new Scatter("measured against predicted");
  Scatter* errors_ = new Scatter("errors");
  QFrame* plots_;
  RemarksCard* warnings_ = new RemarksCard("fit warnings", "Warnings");
};

}  // namespace racktwin::gui
