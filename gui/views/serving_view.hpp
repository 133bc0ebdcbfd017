#pragma once

#include "gui/data/designs/studies.hpp"
#include "gui/views/view.hpp"
#include "gui/widgets/bars.hpp"
#include "gui/widgets/legend.hpp"
#include "gui/widgets/scatter.hpp"
#include "gui/widgets/table_card.hpp"

namespace racktwin::gui {

/// The latencies and costs of the ticked designs' serving jobs, and the selected design's frontier.
class ServingView : public View {
 public:
  ServingView(Workspace& workspace, Studies& studies);
  [[nodiscard]] std::string csv() const override { return jobs_->csv(); }

 protected:
  void refresh(bool is_restyled) override;

 private:
  struct Served {
    QString name;
    QColor colour;
    const core::Json* job;
  };

  void show_latencies(const std::vector<Served>& jobs);
  void show_frontier(const std::vector<Served>& jobs, const std::shared_ptr<const Studies::Answer>& answer);

  Studies& studies_;
  TableCard* jobs_ = new TableCard("serving jobs", "Serving jobs");
  std::vector<std::pair<QLabel*, Bars*>> latencies_;
  Legend* legend_ = new Legend;
  Scatter* frontier_ = new Scatter("frontier");
  QFrame* frontier_card_;
};

}  // namespace racktwin::gui
