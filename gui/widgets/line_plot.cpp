#include "gui/widgets/line_plot.hpp"

#include <QPen>
#include <QStringList>
#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "gui/data/wording.hpp"
#include "gui/widgets/theme.hpp"

namespace racktwin::gui {

void LinePlot::set_lines(std::vector<Line> lines) {
  lines_ = std::move(lines);
  std::erase_if(lines_, [](const Line& line) { return line.values.empty(); });
  update();
}

Range LinePlot::range_of(const std::vector<Line>& lines) {
  Range range = Range::none();
  for (const Line& line : lines) {
    for (const double value : line.values) range.include(value * line.factor);
  }
  return range;
}

std::pair<std::size_t, std::size_t> LinePlot::visible(const Line& line) const {
  const auto starts = line.times.first(line.values.size());
  const auto first = std::ranges::upper_bound(starts, shown_x().low + line.origin) - starts.begin();
  return {std::max<std::ptrdiff_t>(first - 1, 0),
          std::ranges::lower_bound(starts, shown_x().high + line.origin) - starts.begin()};
}

double LinePlot::bucket_length() const {
  const bool is_dense = std::ranges::any_of(lines_, [&](const Line& line) {
    const auto [first, end] = visible(line);
    return static_cast<double>(end) - static_cast<double>(first) > area().width();
  });
  if (!is_dense) return 0;
  // Whole days, so that a daily cycle does not beat against the buckets.
  const double least = 1.5 * shown_x().span() / area().width();
  for (const double length : {1, 10, 60, 300, 900, 3600, 3 * 3600}) {
    if (length >= least) return length;
  }
  return 86400 * std::ceil(least / 86400);
}

QPolygonF LinePlot::steps_of(const Line& line) const {
  QPolygonF points;
  const auto [first, end] = visible(line);
  const auto at = [&](std::size_t time, std::size_t value) {
    return place(std::clamp(line.times[time] - line.origin, shown_x().low, shown_x().high),
                 line.values[value] * line.factor);
  };
  for (std::size_t i = first; i < end && line.times[end] - line.origin > shown_x().low; ++i) {
    const QPointF from = at(i, i);
    const QPointF to = at(i + 1, i);
    // The corners of a narrow step cannot be seen, and would only roughen the line.
    if (to.x() - from.x() < 2.5) points << (from + to) / 2;
    if (to.x() - from.x() >= 2.5) points << from << to;
  }
  return points;
}

QPolygonF LinePlot::means_of(const Line& line, double length, QPainter& painter) const {
  QPolygonF points;
  const auto [first, end] = visible(line);
  const double stop = std::min(line.times[end], shown_x().high + line.origin);
  std::size_t i = first;
  for (double from = std::max(line.times[first], shown_x().low + line.origin); from < stop;) {
    const double to = std::min(stop, (std::floor(from / length + 1e-9) + 1) * length);
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    double sum = 0;
    for (; i < end; ++i) {
      low = std::min(low, line.values[i]);
      high = std::max(high, line.values[i]);
      sum += line.values[i] * (std::min(to, line.times[i + 1]) - std::max(from, line.times[i]));
      if (line.times[i + 1] >= to) break;
    }
    if (i < end && line.times[i + 1] == to) ++i;
    const QRectF band(place(from - line.origin, high * line.factor), place(to - line.origin, low * line.factor));
    painter.fillRect(
        QRectF(QPointF(std::round(band.left()), band.top()), QPointF(std::round(band.right()), band.bottom())),
        faded(line.colour, lines_.size() > 2 ? 0.14 : 0.24));
    points << place((from + to) / 2 - line.origin, sum / (to - from) * line.factor);
    from = to;
  }
  return points;
}

void LinePlot::draw_data(QPainter& painter) {
  const double length = bucket_length();
  std::vector<QPolygonF> traces;
  traces.reserve(lines_.size());
  for (const Line& line : lines_) traces.push_back(length > 0 ? means_of(line, length, painter) : steps_of(line));
  // The first line is the baseline, and goes on top.
  for (std::size_t i = lines_.size(); i-- > 0;) {
    const QPolygonF& trace = traces[i];
    if (trace.isEmpty()) continue;
    if (lines_[i].is_filled && length == 0) {
      painter.setRenderHint(QPainter::Antialiasing, false);
      painter.setPen(Qt::NoPen);
      painter.setBrush(faded(lines_[i].colour, 0.16));
      painter.drawPolygon(QPolygonF(trace)
                          << QPointF(trace.back().x(), area().bottom()) << QPointF(trace.front().x(), area().bottom()));
    }
    // A wide pen is slow on a long line; thin ones side by side look the same.
    QPen pen(lines_[i].colour, 1);
    pen.setCosmetic(true);
    painter.setPen(pen);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const double shift : {-0.3, 0.3}) painter.drawPolyline(trace.translated(shift, shift));
  }
}

QString LinePlot::reading(const Line& line, double x) const {
  const auto after = std::ranges::upper_bound(line.times, x + line.origin);
  if (after == line.times.begin() || after == line.times.end()) return {};
  return spoken(y_axis().figure, line.values[after - line.times.begin() - 1] * line.factor);
}

void LinePlot::draw_heading(QPainter& painter, const QRectF& area) {
  if (!pointer_x()) {
    if (const double length = bucket_length(); length > 0)
      draw_text(painter, area,
                "mean and range of each " + (length == 86400  ? "day"
                                             : length == 3600 ? "hour"
                                                              : spoken_time(length)),
                theme().muted, Qt::AlignRight);
    return;
  }
  double right = area.right();
  for (std::size_t i = lines_.size(); i-- > 0;) {
    const QString text = reading(lines_[i], *pointer_x());
    const double wide = painter.fontMetrics().horizontalAdvance(text);
    if (text.isEmpty() || right - wide - 14 < area.left()) continue;
    draw_text(painter, {right - wide, area.top(), wide, area.height()}, text, theme().text);
    draw_dot(painter, {right - wide - 8, area.center().y()}, lines_[i].colour, 3.5);
    right -= wide + 26;
  }
}

QString LinePlot::tip_at(QPointF at) const {
  if (!area().contains(at)) return {};
  QStringList lines{spoken_at(x_axis(), value_at(at).x())};
  for (const Line& line : lines_) {
    if (const QString text = reading(line, value_at(at).x()); !text.isEmpty()) lines.push_back(line.name + ": " + text);
  }
  return tooltip(lines);
}

}  // namespace racktwin::gui
