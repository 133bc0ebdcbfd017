#pragma once

#include <QComboBox>
#include <memory>
#include <string>
#include <vector>

#include "gui/data/results/facility_series.hpp"
#include "gui/views/result_parts.hpp"
#include "gui/widgets/legend.hpp"
#include "gui/widgets/line_plot.hpp"

namespace racktwin::gui {

/// Power, PUE, temperature, carbon intensity and price of each pool of the ticked designs, on one time axis.
class FacilityView : public View {
 public:
  explicit FacilityView(Workspace& workspace);

  [[nodiscard]] std::string csv() const override;

 protected:
  void refresh(bool is_restyled) override;

 private:
  /// One pool of one design.
  struct Site {
    Shown design;
    int pool = 0;
    std::shared_ptr<const FacilitySeries> series;

    bool operator==(const Site&) const = default;
  };

  void present();
  void mark_moment();

  ResultParts<std::vector<FacilitySeries>> parts_;
  std::vector<Site> sites_;
  bool is_calendar_ = false;
  Range run_{0, 1};  // That the marker moves in, on the time axis.
  QComboBox* power_;
  QComboBox* temperature_;
  Legend* legend_ = new Legend;
  std::vector<LinePlot*> plots_;
};

}  // namespace racktwin::gui
