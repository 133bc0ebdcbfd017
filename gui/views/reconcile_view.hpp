#pragma once

#include "gui/data/designs/studies.hpp"
#include "gui/views/view.hpp"
#include "gui/widgets/legend.hpp"
#include "gui/widgets/line_plot.hpp"
#include "gui/widgets/pieces.hpp"
#include "gui/widgets/table_card.hpp"

namespace racktwin::gui {

/// Measured over simulated, with the findings.
class ReconcileView : public View {
 public:
  ReconcileView(Workspace& workspace, Studies& studies);
  [[nodiscard]] std::string csv() const override;

 protected:
  void refresh(bool is_restyled) override;

 private:
  void reconcile_again();
  void show_measure(const core::Json& measure, LinePlot& plot) const;

  Studies& studies_;
  std::shared_ptr<const Studies::Answer> shown_;
  QComboBox* meter_;
  RemarksCard* findings_ = new RemarksCard("findings", "Findings");
  QLabel* assumed_;
  TableCard* measures_ = new TableCard("measures", "Errors");
  Legend* legend_ = new Legend;
  QFrame* plots_card_;
  std::vector<LinePlot*> plots_;
};

}  // namespace racktwin::gui
