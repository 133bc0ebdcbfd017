#pragma once

#include <QEvent>
#include <QKeyEvent>
#include <QMouseEvent>
#include <QPaintEvent>
#include <QPainter>
#include <QPointF>
#include <QPointer>
#include <QRectF>
#include <QResizeEvent>
#include <QString>
#include <QWheelEvent>
#include <QWidget>
#include <memory>
#include <optional>
#include <vector>

#include "gui/data/signal.hpp"
#include "gui/widgets/axis.hpp"
#include "gui/widgets/drawing.hpp"

namespace racktwin::gui {

/// Two axes with their grid. The wheel zooms, a drag pans, and a double click shows everything again.
/// Plots paint their own data, since Qt Charts keeps a scene item for every point and bar.
class Plot : public Canvas {
 public:
  struct Options {
    bool has_x_labels = true;
    bool zooms_both = false;  // Otherwise the wheel zooms y only with Shift.
    bool zooms_y = false;
    bool y_runs_down = false;
    int left_margin = 0;  // 0 fits the labels.
  };

  Plot(const QString& name, Options options);

  /// An axis whose range stays the same keeps its zoom.
  void set_axes(Axis x, Axis y);
  /// From now on the two zoom, pan and point at the same x.
  void link_to(Plot& other);

  /// A line at this x, also in the linked plots.
  void set_marker(std::optional<double> x);
  [[nodiscard]] std::optional<double> marker() const { return link_->marker; }

  [[nodiscard]] Range shown_x() const { return link_->shown; }
  [[nodiscard]] Range shown_y() const { return shown_y_; }
  [[nodiscard]] Scale x_scale() const;
  [[nodiscard]] Scale y_scale() const;
  [[nodiscard]] QPointF place(double x, double y) const;

  Signal<double> clicked_at;  // An x.

 protected:
  virtual void draw_data(QPainter& painter) = 0;
  /// At the right of the title.
  virtual void draw_heading(QPainter& /*painter*/, const QRectF& /*area*/) {}
  virtual void click(QPointF /*at*/) {}

  [[nodiscard]] const QRectF& area() const { return area_; }
  [[nodiscard]] QPointF value_at(QPointF at) const;
  [[nodiscard]] const Axis& x_axis() const { return x_; }
  [[nodiscard]] const Axis& y_axis() const { return y_; }
  /// The x that the pointer is at, in this plot or a linked one.
  [[nodiscard]] std::optional<double> pointer_x() const { return link_->pointer; }

  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  struct Link {
    Range shown;
    std::optional<double> pointer;
    std::optional<double> marker;
    std::vector<QPointer<QWidget>> plots;
  };

  void lay_out();
  void look_at(Range x, Range y);
  void zoom(QPointF about, double factor, bool y_only);
  void pan(QPointF pixels);
  void update_linked();

  Options options_;
  Axis x_;
  Axis y_;
  Range shown_y_;
  std::shared_ptr<Link> link_ = std::make_shared<Link>();
  QRectF area_;
  QPointF grip_;
  bool is_dragging_ = false;
};

}  // namespace racktwin::gui
