#include "gui/widgets/box_map.hpp"

#include <QMouseEvent>
#include <QPainter>
#include <algorithm>

#include "gui/widgets/theme.hpp"

namespace racktwin::gui {

void BoxMap::set_boxes(std::vector<Box> boxes, const QRectF& plan, std::function<QString(int)> tip_of) {
  boxes_ = std::move(boxes);
  plan_ = plan;
  tip_of_ = std::move(tip_of);
  update();
}

void BoxMap::set_selected(int id) {
  selected_ = id;
  update();
}

QRectF BoxMap::on_screen(const QRectF& place) const {
  constexpr double margin = 4;
  constexpr double largest_scale = 70;
  QSizeF scale((width() - 2 * margin) / plan_.width(), (height() - 2 * margin) / plan_.height());
  if (keeps_shape_) scale = QSizeF(1, 1) * std::min({scale.width(), scale.height(), largest_scale});
  const QPointF from_centre = place.topLeft() - plan_.center();
  return {width() / 2.0 + from_centre.x() * scale.width(), height() / 2.0 + from_centre.y() * scale.height(),
          place.width() * scale.width(), place.height() * scale.height()};
}

const BoxMap::Box* BoxMap::box_at(QPointF at) const {
  const auto found = std::ranges::find_if(boxes_, [&](const Box& box) { return on_screen(box.place).contains(at); });
  return found == boxes_.end() ? nullptr : &*found;
}

QString BoxMap::tip_at(QPointF at) const {
  const Box* box = box_at(at);
  return box != nullptr ? tip_of_(box->id) : "";
}

void BoxMap::mousePressEvent(QMouseEvent* event) {
  const Box* box = box_at(event->position());
  if (box == nullptr) return;
  event->button() == Qt::RightButton ? asked_for_menu(box->id, event->globalPosition().toPoint()) : clicked(box->id);
}

void BoxMap::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setFont(font_of(0.8));
  const int line = painter.fontMetrics().height();
  if (!keeps_shape_) painter.fillRect(on_screen(plan_), theme().grid);
  for (const Box& box : boxes_) {
    const QRectF whole = on_screen(box.place);
    const QRectF area = std::min(whole.width(), whole.height()) > 4 ? whole.adjusted(0, 0, -1, -1) : whole;
    painter.fillRect(area, box.colour);

    const bool is_upright = area.height() > area.width();
    const QSizeF room = is_upright ? area.size().transposed() : area.size();
    if (room.height() < line - 3 || room.width() < painter.fontMetrics().horizontalAdvance(box.label) + 4) continue;
    painter.save();
    painter.translate(area.center());
    painter.rotate(is_upright ? -90 : 0);
    painter.setPen(ink_on(box.colour));
    painter.drawText(QRectF(QPointF(-room.width() / 2, -line), QSizeF(room.width(), 2 * line)), Qt::AlignCenter,
                     box.label);
    painter.restore();
  }

  painter.setPen(QPen(theme().accent, 2.5));
  if (const auto box = std::ranges::find(boxes_, selected_, &Box::id); box != boxes_.end())
    painter.drawRect(on_screen(box->place));
}

}  // namespace racktwin::gui
