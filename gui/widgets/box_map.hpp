#pragma once

#include <functional>
#include <vector>

#include "gui/data/signal.hpp"
#include "gui/widgets/drawing.hpp"

namespace racktwin::gui {

/// Coloured boxes on a plan that is fitted to the widget, such as racks on a floor or devices in a rack.
class BoxMap : public Canvas {
 public:
  struct Box {
    QRectF place;
    QColor colour;
    QString label;  // Drawn if it fits.
    int id = 0;
  };

  /// Without `keeps_shape` the plan is stretched to fill the widget.
  BoxMap(const QString& name, bool keeps_shape) : Canvas(name), keeps_shape_(keeps_shape) {}

  void set_boxes(std::vector<Box> boxes, const QRectF& plan, std::function<QString(int id)> tip_of);
  void set_selected(int id);
  [[nodiscard]] const std::vector<Box>& boxes() const { return boxes_; }
  [[nodiscard]] QRectF on_screen(const QRectF& place) const;
  [[nodiscard]] QString tip_at(QPointF at) const override;

  Signal<int> clicked;
  Signal<int, QPoint> asked_for_menu;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override { show_tip(*event); }

 private:
  [[nodiscard]] const Box* box_at(QPointF at) const;

  bool keeps_shape_;
  std::vector<Box> boxes_;
  QRectF plan_{0, 0, 1, 1};
  std::function<QString(int)> tip_of_;
  int selected_ = -1;
};

}  // namespace racktwin::gui
