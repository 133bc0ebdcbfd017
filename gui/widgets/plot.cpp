#include "gui/widgets/plot.hpp"

#include <QFontMetrics>
#include <QPoint>
#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "gui/widgets/theme.hpp"

namespace racktwin::gui {
namespace {

constexpr double deepest_zoom = 1e-7;

Range within(Range wanted, Range whole) {
  const double span = std::clamp(wanted.span(), whole.span() * deepest_zoom, whole.span());
  const double low = std::max(whole.low, std::min(wanted.low, whole.high - span));
  return span == whole.span() ? whole : Range{low, low + span};
}

Range scaled_about(Range range, double centre, double factor) {
  return {centre + (range.low - centre) * factor, centre + (range.high - centre) * factor};
}

}  // namespace

Plot::Plot(const QString& name, Options options) : Canvas(name), options_(options) {
  link_->plots.emplace_back(this);
  setMinimumSize(200, 5 * fontMetrics().height() + (options.has_x_labels ? 45 : 10));
}

void Plot::set_axes(Axis x, Axis y) {
  if (x.range != x_.range) link_->shown = x.range;
  if (y.range != y_.range) shown_y_ = y.range;
  x_ = std::move(x);
  y_ = std::move(y);
  lay_out();
  update();
}

void Plot::link_to(Plot& other) {
  link_ = other.link_;
  link_->plots.emplace_back(this);
}

void Plot::set_marker(std::optional<double> x) {
  if (std::exchange(link_->marker, x) != x) update_linked();
}

void Plot::update_linked() {
  for (const auto& plot : link_->plots) {
    if (!plot.isNull()) plot->update();
  }
}

Scale Plot::x_scale() const {
  const QFontMetrics metrics(font_of(0.92));
  int widest = metrics.horizontalAdvance("00000000");
  for (const Tick& tick : x_.labels) widest = std::max(widest, std::min(metrics.horizontalAdvance(tick.label), 160));
  return scale_of(x_, shown_x(), area_.width() / (widest + (x_.labels.empty() ? 22 : 8)));
}

Scale Plot::y_scale() const {
  const double lines = area_.height() / fontMetrics().height();
  return scale_of(y_, shown_y_,
                  y_.kind == Axis::Kind::labelled ? lines * 1.05
                  : lines < 10                    ? lines / 1.15
                                                  : lines / 2.4);
}

void Plot::lay_out() {
  const double line = fontMetrics().height();
  area_ = QRectF(rect()).adjusted(0, line + 14, -14, options_.has_x_labels ? -2 * line - 12 : -8);
  int widest = 36;
  for (const Tick& tick : y_.labels.empty() ? y_scale().ticks : y_.labels)
    widest = std::max(widest, QFontMetrics(font_of(0.92)).horizontalAdvance(tick.label));
  area_.setLeft(options_.left_margin > 0 ? options_.left_margin : std::min(widest + 12, width() / 4));
}

QPointF Plot::place(double x, double y) const {
  const double share = (y - shown_y_.low) / shown_y_.span();
  return {area_.left() + (x - link_->shown.low) / link_->shown.span() * area_.width(),
          area_.top() + (options_.y_runs_down ? share : 1 - share) * area_.height()};
}

QPointF Plot::value_at(QPointF at) const {
  const double share = (at.y() - area_.top()) / area_.height();
  return {link_->shown.low + (at.x() - area_.left()) / area_.width() * link_->shown.span(),
          shown_y_.low + (options_.y_runs_down ? share : 1 - share) * shown_y_.span()};
}

void Plot::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  if (!painter.isActive()) return;  // Qt had no memory for the window's picture.
  const double line = fontMetrics().height();
  const Scale x = x_scale();
  const Scale y = y_scale();
  painter.setFont(font_of(1, true));
  const double title_width = std::min(painter.fontMetrics().horizontalAdvance(y.title) + 4, width());
  draw_text(painter, {0, 2, title_width, line}, y.title, theme().text);
  painter.setFont(font_of(0.92));
  draw_heading(painter, {title_width + 12, 2, std::max(0.0, area_.right() - title_width - 12), line});
  for (const Tick& tick : y.ticks) {
    const double at = std::round(place(0, tick.at).y());
    if (!options_.y_runs_down) painter.fillRect(QRectF(area_.left(), at, area_.width(), 1), theme().grid);
    draw_text(painter, {0, at - line / 2, area_.left() - 8, line}, tick.label,
              options_.y_runs_down && !y_.labels.empty() && !tick.is_minor ? theme().text : theme().muted,
              Qt::AlignRight);
  }
  for (const Tick& tick : x.ticks) {
    const double at = std::round(place(tick.at, 0).x());
    const double wide = std::min(painter.fontMetrics().horizontalAdvance(tick.label), 160);
    painter.fillRect(QRectF(at, area_.top(), 1, area_.height()), theme().grid);
    if (options_.has_x_labels)
      draw_text(painter, {std::min(at - wide / 2, width() - wide), area_.bottom() + 5, wide, line}, tick.label,
                theme().muted, Qt::AlignHCenter);
  }
  painter.fillRect(QRectF(area_.left(), std::round(area_.bottom()), area_.width(), 1), theme().border);
  if (options_.has_x_labels)
    draw_text(painter, {area_.left(), height() - line - 2, area_.width(), line}, x.title, theme().text,
              Qt::AlignHCenter);
  painter.setClipRect(area_.adjusted(0, -1, 0, 1));
  draw_data(painter);
  if (link_->marker)
    painter.fillRect(QRectF(std::round(place(*link_->marker, 0).x()) - 1, area_.top(), 2, area_.height()),
                     theme().text);
  if (link_->pointer && link_->plots.size() > 1)
    painter.fillRect(QRectF(std::round(place(*link_->pointer, 0).x()), area_.top(), 1, area_.height()), theme().muted);
}

void Plot::resizeEvent(QResizeEvent* /*event*/) { lay_out(); }

void Plot::look_at(Range x, Range y) {
  link_->shown = within(x, x_.range);
  if (options_.zooms_y || options_.zooms_both) shown_y_ = within(y, y_.range);
  lay_out();
  update_linked();
}

void Plot::zoom(QPointF about, double factor, bool y_only) {
  if (factor < 1 && !y_only && shown_x().span() * factor < x_.range.span() * deepest_zoom) return;
  const QPointF centre = value_at(about);
  look_at(scaled_about(shown_x(), centre.x(), y_only ? 1 : factor),
          scaled_about(shown_y_, centre.y(), y_only || options_.zooms_both ? factor : 1));
}

void Plot::pan(QPointF pixels) {
  const QPointF shift = value_at({0, 0}) - value_at(pixels);
  look_at({shown_x().low + shift.x(), shown_x().high + shift.x()},
          {shown_y_.low + shift.y(), shown_y_.high + shift.y()});
}

void Plot::wheelEvent(QWheelEvent* event) {
  if (!area_.contains(event->position())) return event->ignore();
  const bool y_only = event->modifiers().testFlag(Qt::ShiftModifier);
  const QPoint turn = event->angleDelta();
  if (!y_only && std::abs(turn.x()) > std::abs(turn.y())) return pan({turn.x() / 2.0, 0});
  zoom(event->position(), std::pow(0.75, (turn.x() + turn.y()) / 120.0), y_only);
}

void Plot::keyPressEvent(QKeyEvent* event) {
  const std::map<int, QPointF> moves{
      {Qt::Key_Left, {80, 0}}, {Qt::Key_Right, {-80, 0}}, {Qt::Key_Up, {0, 60}}, {Qt::Key_Down, {0, -60}}};
  const int key = event->key();
  if (moves.contains(key)) return pan(moves.at(key));
  if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus)
    return zoom(area_.center(), key == Qt::Key_Minus ? 2 : 0.5, false);
  if (key == Qt::Key_0 || key == Qt::Key_Home) return look_at(x_.range, y_.range);
  event->ignore();
}

void Plot::mousePressEvent(QMouseEvent* event) {
  grip_ = event->position();
  is_dragging_ = false;
}

void Plot::mouseMoveEvent(QMouseEvent* event) {
  if (event->buttons().testFlag(Qt::LeftButton)) {
    is_dragging_ = is_dragging_ || (event->position() - grip_).manhattanLength() > 4;
    if (is_dragging_) pan(event->position() - std::exchange(grip_, event->position()));
    return;
  }
  link_->pointer = area_.contains(event->position()) ? std::optional(value_at(event->position()).x()) : std::nullopt;
  if (link_->plots.size() > 1) update_linked();
  show_tip(*event);
}

void Plot::mouseReleaseEvent(QMouseEvent* event) {
  if (is_dragging_ || event->button() != Qt::LeftButton) return;
  click(event->position());
  if (area_.contains(event->position())) clicked_at(value_at(event->position()).x());
}

void Plot::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
  is_dragging_ = true;  // So that its release is no click.
  look_at(x_.range, y_.range);
}

void Plot::leaveEvent(QEvent* /*event*/) {
  if (std::exchange(link_->pointer, std::nullopt)) update_linked();
}

}  // namespace racktwin::gui
