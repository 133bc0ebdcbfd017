#include "gui/widgets/scatter.hpp"

#include <QImage>
#include <QLineF>
#include <QPaintEngine>
#include <QPen>
#include <QRectF>
#include <QRgb>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "gui/widgets/theme.hpp"

namespace racktwin::gui {
namespace {

double radius_of(Scatter::Mark mark) {
  return mark == Scatter::Mark::ringed ? 8 : mark == Scatter::Mark::dot ? 4.5 : 3;
}

void draw_mark(QPainter& painter, QPointF at, const Scatter::Point& point) {
  if (point.mark == Scatter::Mark::cross) return draw_cross(painter, at, point.colour, 2.8);
  if (point.mark == Scatter::Mark::ringed) draw_dot(painter, at, theme().surface, 8.5);
  draw_dot(painter, at, point.colour, radius_of(point.mark) - (point.mark == Scatter::Mark::ringed ? 1 : 0));
}

/// Qt's SVG writer ignores a painter's clip.
std::optional<QLineF> part_inside(const QLineF& line, const QRectF& area) {
  double from = 0;
  double to = 1;
  for (const auto& [start, run, low, high] : {std::array{line.x1(), line.dx(), area.left(), area.right()},
                                              std::array{line.y1(), line.dy(), area.top(), area.bottom()}}) {
    if (run == 0 && (start < low || start > high)) return std::nullopt;
    if (run == 0) continue;
    from = std::max(from, std::min((low - start) / run, (high - start) / run));
    to = std::min(to, std::max((low - start) / run, (high - start) / run));
  }
  return from < to ? std::optional(QLineF(line.pointAt(from), line.pointAt(to))) : std::nullopt;
}

QImage stamp_of(const Scatter::Point& point, double pixel_ratio) {
  const int size = 2 * static_cast<int>(std::ceil((radius_of(point.mark) + 1) * pixel_ratio));
  QImage stamp(size, size, QImage::Format_ARGB32_Premultiplied);
  stamp.setDevicePixelRatio(pixel_ratio);
  stamp.fill(Qt::transparent);
  QPainter painter(&stamp);
  draw_mark(painter, QPointF(size, size) / (2 * pixel_ratio), point);
  painter.end();
  return stamp;
}

}  // namespace

void Scatter::set_points(std::vector<Point> points, std::vector<Guide> guides, std::function<QString(int)> tip_of) {
  points_ = std::move(points);
  guides_ = std::move(guides);
  tip_of_ = std::move(tip_of);
  update();
}

void Scatter::set_selected(int id) {
  selected_ = id;
  update();
}

void Scatter::draw_data(QPainter& painter) {
  painter.setRenderHint(QPainter::Antialiasing);
  for (const Guide& guide : guides_) {
    painter.setPen(QPen(guide.colour, guide.is_dashed ? 1 : 1.6, guide.is_dashed ? Qt::DashLine : Qt::SolidLine));
    for (int i = 1; i < guide.values.size(); ++i) {
      const QLineF line(place(guide.values[i - 1].x(), guide.values[i - 1].y()),
                        place(guide.values[i].x(), guide.values[i].y()));
      if (const auto inside = part_inside(line, area())) painter.drawLine(*inside);
    }
  }
  // Thousands of marks are stamped from one picture of each kind.
  const bool stamps_them = points_.size() > 1000 && painter.paintEngine()->type() == QPaintEngine::Raster;
  std::map<std::pair<QRgb, Mark>, QImage> stamps;
  painter.setRenderHint(QPainter::Antialiasing, !stamps_them);
  std::optional<QPointF> selected;
  for (const Point& point : points_) {
    const QPointF at = place(point.x, point.y);
    if (!area().contains(at)) continue;
    if (point.id == selected_) selected = at;
    if (!stamps_them) {
      draw_mark(painter, at, point);
      continue;
    }
    QImage& stamp = stamps[{point.colour.rgba(), point.mark}];
    if (stamp.isNull()) stamp = stamp_of(point, painter.deviceTransform().m11());
    painter.drawImage(at - QRectF({}, stamp.deviceIndependentSize()).center(), stamp);
  }
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(theme().text, 1.5));
  painter.setBrush(Qt::NoBrush);
  if (selected) painter.drawEllipse(*selected, 10, 10);
}

const Scatter::Point* Scatter::nearest(QPointF at) const {
  const Point* best = nullptr;
  double least = 7;
  for (const Point& point : points_) {
    const QPointF apart = place(point.x, point.y) - at;
    // From its rim, so that a large mark wins over the small ones under it.
    if (const double distance = std::hypot(apart.x(), apart.y()) - radius_of(point.mark); distance <= least)
      std::tie(best, least) = std::pair(&point, distance);
  }
  return area().contains(at) ? best : nullptr;
}

QString Scatter::tip_at(QPointF at) const {
  const Point* point = nearest(at);
  return point != nullptr ? tip_of_(point->id) : QString();
}

void Scatter::click(QPointF at) {
  if (const Point* point = nearest(at)) clicked(point->id);
}

}  // namespace racktwin::gui
