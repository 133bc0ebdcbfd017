#include "gui/widgets/gantt.hpp"

#include <QRectF>
#include <QSizeF>
#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>
#include <vector>

#include "gui/widgets/theme.hpp"

namespace racktwin::gui {
namespace {

constexpr std::size_t most_drawn = 2500;

Plot::Options with_rows(Plot::Options options) {
  options.zooms_y = options.y_runs_down = true;
  return options;
}

struct Tint {
  float red = 0;
  float green = 0;
  float blue = 0;
  float cover = 0;

  void add(QRgb colour, float weight) {
    red += weight * static_cast<float>(qRed(colour));
    green += weight * static_cast<float>(qGreen(colour));
    blue += weight * static_cast<float>(qBlue(colour));
    cover += weight;
  }

  [[nodiscard]] QRgb premultiplied(float faintest) const {
    if (cover <= 0) return 0;
    const float scale = std::clamp(cover, faintest, 1.0F) / cover;
    return qRgba(static_cast<int>(red * scale), static_cast<int>(green * scale), static_cast<int>(blue * scale),
                 static_cast<int>(255 * cover * scale));
  }
};

}  // namespace

Gantt::Gantt(const QString& name, Options options) : Plot(name, with_rows(options)) {}

void Gantt::set_content(Content content) {
  content_ = std::move(content);
  picture_ = {};
  update();
}

std::optional<std::vector<Gantt::Block>> Gantt::few_visible() const {
  const Range x = shown_x();
  const Range y = shown_y();
  std::vector<Block> visible;
  for (const Block& block : content_.blocks) {
    if (block.end > x.low && block.start < x.high && block.bottom > y.low && block.top < y.high)
      visible.push_back(block);
    if (visible.size() > most_drawn) return std::nullopt;
  }
  return visible;
}

QImage Gantt::blended(QSize size) const {
  const Range x = shown_x();
  const Range y = shown_y();
  const double across = size.width() / x.span();
  const double down = size.height() / y.span();
  std::vector<Tint> tints(static_cast<std::size_t>(size.width()) * size.height());
  for (const Block& block : content_.blocks) {
    const double left = std::max(0.0, (block.start - x.low) * across);
    const double right = std::min<double>(size.width(), (block.end - x.low) * across);
    const double top = std::max(0.0, (block.top - y.low) * down);
    const double bottom = std::min<double>(size.height(), (block.bottom - y.low) * down);
    if (left >= right || top >= bottom) continue;
    for (int row = static_cast<int>(top); row < bottom; ++row) {
      const double weight = block.share * (std::min<double>(bottom, row + 1) - std::max<double>(top, row));
      Tint* line = &tints[static_cast<std::size_t>(row) * size.width()];
      for (int column = static_cast<int>(left); column < right; ++column)
        line[column].add(block.colour, static_cast<float>(weight * (std::min<double>(right, column + 1) -
                                                                    std::max<double>(left, column))));
    }
  }
  QImage image(size, QImage::Format_ARGB32_Premultiplied);
  std::ranges::transform(tints, reinterpret_cast<QRgb*>(image.bits()),
                         [&](const Tint& tint) { return tint.premultiplied(content_.faintest); });
  return image;
}

void Gantt::draw_block(QPainter& painter, const Block& block) const {
  QRectF box = QRectF(place(block.start, block.top), place(block.end, block.bottom)) & area().adjusted(-1, -1, 1, 1);
  const bool is_large = box.width() >= 3 && box.height() >= 3;
  if (is_large)
    box = QRectF(QPointF(std::round(box.left()), std::round(box.top())),
                 QPointF(std::round(box.right()), std::round(box.bottom())));
  box.setWidth(std::max<double>(box.width(), content_.faintest));
  painter.setRenderHint(QPainter::Antialiasing, !is_large);
  painter.fillRect(box, faded(block.colour, std::max(block.share, 0.25F)));
  // Neighbours are parted by a faint edge, which is not to be taken for idle time.
  const QColor edge = faded(theme().surface, 0.4);
  if (is_large && box.width() >= 8) painter.fillRect(QRectF(box.right() - 1, box.top(), 1, box.height()), edge);
  if (is_large && box.height() >= 5) painter.fillRect(QRectF(box.left(), box.bottom() - 1, box.width(), 1), edge);
  if (box.width() < 36 || box.height() < painter.fontMetrics().height() - 2 || block.share < 1) return;
  const QString label = content_.label_of(block.id);
  if (box.width() > std::min(80, painter.fontMetrics().horizontalAdvance(label) + 8))
    draw_text(painter, box.adjusted(4, 0, -3, 0), label, ink_on(block.colour));
}

void Gantt::draw_data(QPainter& painter) {
  const QSize size = (area().size() * painter.deviceTransform().m11()).toSize();
  if (size.isEmpty()) return;
  if (const std::tuple of{shown_x(), shown_y(), size}; of != picture_.of) {
    picture_ = {of, few_visible()};
    if (!picture_.blocks) picture_.image = blended(size);
  }
  if (picture_.blocks) {
    for (const Block& block : *picture_.blocks) draw_block(painter, block);
  } else {
    painter.drawImage(area(), picture_.image);
  }
  const auto crosses = std::ranges::count_if(
      content_.crosses, [&](const Cross& cross) { return area().contains(place(cross.x, cross.y)); });
  for (const Cross& cross : content_.crosses) {
    const QPointF at = place(cross.x, cross.y);
    if (!area().contains(at)) continue;
    if (crosses > 300) {
      painter.fillRect(QRectF(at - QPointF(1, 1), QSizeF(2, 2)), theme().bad);
    } else {
      draw_dot(painter, at, theme().surface, 5);
      draw_cross(painter, at, theme().bad, 2.6);
    }
  }
}

void Gantt::draw_heading(QPainter& painter, const QRectF& area) {
  draw_text(painter, area, "Scroll to zoom (with Shift, the rows), drag to pan", theme().muted, Qt::AlignRight);
}

QString Gantt::tip_at(QPointF at) const {
  const std::optional<int> id = id_at(at);
  return id ? content_.tip_of(*id) : QString();
}

void Gantt::click(QPointF at) {
  if (const std::optional<int> id = id_at(at)) clicked(*id);
}

std::optional<int> Gantt::id_at(QPointF at) const {
  if (!area().contains(at)) return {};
  for (const Cross& cross : content_.crosses) {
    if ((place(cross.x, cross.y) - at).manhattanLength() < 7) return cross.id;
  }
  const QPointF value = value_at(at);
  for (const QPointF slack : {QPointF(), value_at(at + QPointF(1, 1)) - value}) {
    const auto found = std::find_if(content_.blocks.rbegin(), content_.blocks.rend(), [&](const Block& block) {
      return block.start <= value.x() + slack.x() && value.x() - slack.x() <= block.end &&
             block.top <= value.y() + slack.y() && value.y() - slack.y() <= block.bottom;
    });
    if (found != content_.blocks.rend()) return found->id;
  }
  return {};
}

}  // namespace racktwin::gui
