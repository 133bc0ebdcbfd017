#pragma once

#include <QComboBox>
#include <QLineEdit>

#include "gui/data/designs/failed_copy.hpp"
#include "gui/data/results/hall.hpp"
#include "gui/views/result_parts.hpp"
#include "gui/views/scrubber.hpp"
#include "gui/widgets/box_map.hpp"
#include "gui/widgets/legend.hpp"
#include "gui/widgets/table_card.hpp"

namespace racktwin::gui {

/// The floor, one rack's elevation and the power chain, at any moment of the run.
class HallView : public PartView<Hall> {
 public:
  explicit HallView(Workspace& workspace);
  [[nodiscard]] std::string csv() const override;

 protected:
  [[nodiscard]] std::pair<QString, QString> excuse(const Result& /*result*/, const Hall* /*part*/) const override {
    return {};
  }
  QString present() override;

 private:
  [[nodiscard]] const HallPool& pool() const { return part()->pools[std::max(0, pools_->currentIndex())]; }
  [[nodiscard]] double time_s() const { return seconds_into(workspace(), design()); }
  [[nodiscard]] QColor colour_of(double power_share, double gpu_c, int job, bool is_down) const;
  [[nodiscard]] QString rack_tip(int rack) const;
  [[nodiscard]] QString device_tip(int device) const;
  void follow_moment();
  void show_moment();
  void show_floor();
  void show_elevation();
  void show_chain();
  void show_legend();
  void find_device();
  [[nodiscard]] std::vector<FailedPart> failures_of(int device) const;
  void offer(const std::vector<FailedPart>& parts, QPoint at);

  QComboBox* pools_;
  QComboBox* colouring_;
  QLineEdit* search_ = new QLineEdit;
  Scrubber* scrubber_;
  QLabel* rack_title_;
  Legend* legend_ = new Legend;
  BoxMap* floor_ = new BoxMap("floor", true);
  BoxMap* elevation_ = new BoxMap("elevation", false);
  TableCard* chain_ = new TableCard("power chain", "Power chain and cooling loops", 7);
  QTimer chain_pause_;
  HallMoment moment_;
  int rack_ = 0;
};

}  // namespace racktwin::gui
