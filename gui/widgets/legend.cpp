#include "gui/widgets/legend.hpp"

#include <QPainter>
#include <QPointF>
#include <QSizeF>
#include <QSizePolicy>
#include <QStringList>
#include <algorithm>
#include <vector>

#include "gui/widgets/drawing.hpp"
#include "gui/widgets/theme.hpp"

namespace racktwin::gui {

Legend::Legend() {
  setFont(font_of(0.92));
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
}

void Legend::set_entries(std::vector<Entry> entries) {
  entries_ = std::move(entries);
  QStringList texts;
  for (const Entry& entry : entries_) texts.push_back(entry.text);
  setAccessibleDescription(texts.join(", "));
  fit();
  update();
}

std::vector<QRectF> Legend::places() const {
  std::vector<QRectF> places;
  QPointF at;
  for (const Entry& entry : entries_) {
    const QSizeF size(std::min(fontMetrics().horizontalAdvance(entry.text) + 16, width()), fontMetrics().height() + 2);
    if (at.x() + size.width() > width()) at = {0, at.y() + size.height()};
    places.emplace_back(at, size);
    at.rx() += size.width() + 11;
  }
  return places;
}

void Legend::fit() { setFixedHeight(entries_.empty() ? 0 : static_cast<int>(places().back().bottom())); }

void Legend::resizeEvent(QResizeEvent* /*event*/) { fit(); }

void Legend::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const auto all = places();
  for (std::size_t i = 0; i < all.size(); ++i) {
    const auto& [text, colour, shape] = entries_[i];
    const QPointF centre(all[i].left() + 5, all[i].center().y());
    if (shape == Shape::square) painter.fillRect(QRectF(centre - QPointF(4.5, 4.5), QSizeF(9, 9)), colour);
    if (shape == Shape::dot) draw_dot(painter, centre, colour);
    if (shape == Shape::cross) draw_cross(painter, centre, colour, 3);
    for (const double left : {-5, 1}) {
      if (shape == Shape::dashes) painter.fillRect(QRectF(centre + QPointF(left, -1), QSizeF(4, 2)), colour);
    }
    draw_text(painter, all[i].adjusted(14, 0, 0, 0), text, theme().muted, Qt::AlignLeft, Qt::ElideMiddle);
  }
}

}  // namespace racktwin::gui
