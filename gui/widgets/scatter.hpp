#pragma once

#include <QColor>
#include <QPainter>
#include <QPointF>
#include <QPolygonF>
#include <QString>
#include <functional>
#include <vector>

#include "gui/data/signal.hpp"
#include "gui/widgets/plot.hpp"

namespace racktwin::gui {

class Scatter : public Plot {
 public:
  enum class Mark { small, dot, cross, ringed };
  struct Point {
    double x = 0;
    double y = 0;
    int id = 0;
    QColor colour;
    Mark mark = Mark::dot;
  };
  /// A line under the points, such as a front or the diagonal.
  struct Guide {
    QPolygonF values;
    QColor colour;
    bool is_dashed = false;
  };

  explicit Scatter(const QString& name) : Plot(name, {.zooms_both = true}) {}

  /// Later points are drawn over earlier ones.
  void set_points(std::vector<Point> points, std::vector<Guide> guides, std::function<QString(int)> tip_of);
  void set_selected(int id);
  [[nodiscard]] const std::vector<Point>& points() const { return points_; }
  [[nodiscard]] QString tip_at(QPointF at) const override;

  Signal<int> clicked;

 protected:
  void draw_data(QPainter& painter) override;
  void click(QPointF at) override;

 private:
  [[nodiscard]] const Point* nearest(QPointF at) const;

  std::vector<Point> points_;
  std::vector<Guide> guides_;
  std::function<QString(int)> tip_of_;
  int selected_ = -1;
};

}  // namespace racktwin::gui
