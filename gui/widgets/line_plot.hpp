#pragma once

#include <QColor>
#include <QPainter>
#include <QPointF>
#include <QPolygonF>
#include <QRectF>
#include <QString>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "gui/widgets/plot.hpp"

namespace racktwin::gui {

/// Series in which each value holds until the next. Too dense to draw, one becomes its mean and range.
class LinePlot : public Plot {
 public:
  struct Line {
    QString name;
    QColor colour;
    std::span<const double> times;  // One more than the values, for the end of the last.
    std::span<const double> values;
    std::shared_ptr<const void> owner;  // Of both.
    double origin = 0;                  // The time that is drawn at x = 0.
    double factor = 1;                  // For the values.
    bool is_filled = false;
  };

  using Plot::Plot;

  void set_lines(std::vector<Line> lines);
  [[nodiscard]] static Range range_of(const std::vector<Line>& lines);
  [[nodiscard]] QString tip_at(QPointF at) const override;

 protected:
  void draw_data(QPainter& painter) override;
  void draw_heading(QPainter& painter, const QRectF& area) override;

 private:
  /// The length of time that is drawn as one mean; 0 where every value is drawn.
  [[nodiscard]] double bucket_length() const;
  [[nodiscard]] std::pair<std::size_t, std::size_t> visible(const Line& line) const;
  [[nodiscard]] QPolygonF steps_of(const Line& line) const;
  [[nodiscard]] QPolygonF means_of(const Line& line, double length, QPainter& painter) const;
  [[nodiscard]] QString reading(const Line& line, double x) const;

  std::vector<Line> lines_;
};

}  // namespace racktwin::gui
