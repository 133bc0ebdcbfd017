#pragma once

#include <QComboBox>
#include <QString>
#include <string>
#include <utility>

#include "gui/data/results/step_timeline.hpp"
#include "gui/views/result_parts.hpp"
#include "gui/widgets/gantt.hpp"
#include "gui/widgets/legend.hpp"

namespace racktwin::gui {

/// One step of one of the selected design's jobs, by pipeline stage.
class TimelineView : public PartView<StepTimeline> {
 public:
  explicit TimelineView(Workspace& workspace);

  [[nodiscard]] std::string csv() const override;

 protected:
  [[nodiscard]] std::pair<QString, QString> excuse(const Result& result, const StepTimeline* part) const override;
  QString present() override;

 private:
  void choose_running_job();
  void open_layer(int span);

  bool has_moved_ = false;  // The moment, since the job was chosen.
  QComboBox* jobs_;
  Legend* legend_ = new Legend;
  Gantt* gantt_ = new Gantt("step timeline", {});
  Gantt* layer_ = new Gantt("layer", {});
  QFrame* layer_card_;
};

}  // namespace racktwin::gui
