#include "gui/views/fabric_map.hpp"

#include <QContextMenuEvent>
#include <QFontMetricsF>
#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "gui/data/fabric/fabric_tips.hpp"
#include "gui/widgets/theme.hpp"

namespace racktwin::gui {

FabricMap::FabricMap() : Canvas("fabric map") { setMinimumSize(420, 22 * fontMetrics().height()); }

void FabricMap::set_fabric(std::shared_ptr<const FabricLoads> fabric, std::shared_ptr<const FabricLoads::Period> period,
                           double full_heat) {
  const bool keeps_zoom = fabric_ && fabric_->wiring.nodes() == fabric->wiring.nodes();
  fabric_ = std::move(fabric);
  period_ = std::move(period);
  full_heat_ = full_heat;
  picked_ = -1;
  look_at(keeps_zoom ? nodes_ : NodeRange{0, fabric_->wiring.nodes()});
}

void FabricMap::look_at(NodeRange nodes) {
  nodes_.count = std::clamp(nodes.count, 1, fabric_->wiring.nodes());
  nodes_.first = std::clamp(nodes.first, 0, fabric_->wiring.nodes() - nodes_.count);
  line_ = fontMetrics().height();
  tree_ = QRectF(rect()).adjusted(fontMetrics().horizontalAdvance("2,048 nodes") + 26, 2.8 * line_, -2, -4.4 * line_);
  scene_ =
      scene_of(fabric_->wiring, period(), nodes_, tree_.width() / QFontMetricsF(font_of(0.86)).horizontalAdvance('0'));
  hovered_ = -1;
  update();
}

void FabricMap::show_load(int load) {
  std::vector<int> lower_ends;
  for (const int cable : fabric_->links[period().loads[load].link].cables)
    lower_ends.push_back(fabric_->wiring.cables[cable].lower);
  picked_ = load;
  look_at(nodes_under(fabric_->wiring, lower_ends));
}

QRectF FabricMap::strip_area() const { return {tree_.left(), height() - 2.6 * line_, tree_.width(), 1.2 * line_}; }

QRectF FabricMap::place_of(const FabricScene::Box& box) const {
  const QRectF area = tree_;
  const double tall = 2.1 * line_;
  const double top =
      area.bottom() - tall - box.row * (area.height() - tall) / std::max(1, core::count_of(scene_.shown) - 1);
  const double room = (box.right - box.left) * area.width();
  const double wide =
      box.row == 0 && box.nic < 0 && scene_.has_ports ? room - 6 : std::min(room - (box.nic < 0 ? 3 : 2), 7 * line_);
  const double left = area.left() + box.left * area.width() + (room - wide) / 2;
  return box.nic < 0 ? QRectF(left, top, wide, tall) : QRectF(left, top - 1.3 * line_ - 2, wide, 1.3 * line_);
}

std::vector<QLineF> FabricMap::lines_of(const FabricScene::Bundle& bundle) const {
  const QRectF lower = place_of(scene_.boxes[bundle.lower]);
  const QRectF upper = place_of(scene_.boxes[bundle.upper]);
  const QPointF from(lower.center().x(), lower.top());
  if (scene_.boxes[bundle.lower].row != scene_.boxes[bundle.upper].row)
    return {{from, {upper.center().x(), upper.bottom()}}};
  // Between switches of one tier it arches over the boxes.
  const QPointF to(upper.center().x(), upper.top());
  const QPointF apex = (from + to) / 2 - QPointF(0, line_ * (1 + 2 * std::abs(to.x() - from.x()) / tree_.width()));
  return {{from, apex}, {to, apex}};
}

int FabricMap::box_at(QPointF at) const {
  const auto found = std::ranges::find_if(scene_.boxes, [&](const auto& box) { return place_of(box).contains(at); });
  return found == scene_.boxes.end() ? -1 : static_cast<int>(found - scene_.boxes.begin());
}

int FabricMap::bundle_at(QPointF at) const {
  int best = -1;
  double least = 4;
  for (int number = 0; number < core::count_of(scene_.bundles); ++number) {
    for (const QLineF& line : lines_of(scene_.bundles[number])) {
      const QPointF apart = at - line.p1();
      const double distance = std::abs(apart.x() * line.dy() - apart.y() * line.dx()) / line.length();
      if (at.y() <= line.y1() && at.y() >= line.y2() && distance <= least)
        std::tie(best, least) = std::pair(number, distance);
    }
  }
  return best;
}

QString FabricMap::tip_at(QPointF at) const {
  if (const int box = box_at(at); box >= 0) return tip_of(*fabric_, period(), scene_.boxes[box]);
  const int bundle = bundle_at(at);
  return bundle >= 0 ? tip_of(*fabric_, period(), scene_, scene_.bundles[bundle]) : QString();
}

void FabricMap::resizeEvent(QResizeEvent* /*event*/) {
  if (fabric_) look_at(nodes_);
}

int FabricMap::node_at(double x) const {
  return nodes_.first +
         std::clamp(static_cast<int>((x - tree_.left()) / tree_.width() * nodes_.count), 0, nodes_.count - 1);
}

/// In powers of two and at their multiples, which is where racks and pods end.
void FabricMap::zoom(int node, bool is_inwards) {
  const auto count = static_cast<unsigned>(nodes_.count);
  const int wanted = static_cast<int>(is_inwards ? std::max(1U, std::bit_floor(count - 1)) : std::bit_ceil(count + 1));
  look_at({node / wanted * wanted, wanted});
}

void FabricMap::wheelEvent(QWheelEvent* event) {
  const bool keeps_aim = aim_ && (aim_->first - event->position()).manhattanLength() < 6 &&
                         aim_->second >= nodes_.first && aim_->second < nodes_.first + nodes_.count;
  if (!keeps_aim) aim_ = {event->position(), node_at(event->position().x())};
  wheel_ += event->angleDelta().y();
  if (std::abs(wheel_) >= 120) zoom(aim_->second, std::exchange(wheel_, 0) > 0);
}

void FabricMap::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  if (key == Qt::Key_Left || key == Qt::Key_Right)
    return look_at({nodes_.first + (key == Qt::Key_Left ? -1 : 1) * nodes_.count, nodes_.count});
  if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus)
    return zoom(nodes_.first, key != Qt::Key_Minus);
  if (key != Qt::Key_0 && key != Qt::Key_Home && key != Qt::Key_Escape) return event->ignore();
  picked_ = -1;
  look_at({0, fabric_->wiring.nodes()});
}

void FabricMap::mousePressEvent(QMouseEvent* event) {
  grip_ = event->position();
  gripped_first_ = nodes_.first;
  picked_ = -1;
  update();
  if (!strip_area().contains(grip_)) return;
  const auto& starts = fabric_->pod_starts;
  const int node =
      std::min(static_cast<int>((grip_.x() - strip_area().left()) / strip_area().width() * fabric_->wiring.nodes()),
               fabric_->wiring.nodes() - 1);
  const auto next = std::ranges::upper_bound(starts, node);
  if (nodes_.count < fabric_->wiring.nodes()) return look_at({node / nodes_.count * nodes_.count, nodes_.count});
  look_at({*(next - 1), (next == starts.end() ? fabric_->wiring.nodes() : *next) - *(next - 1)});
}

void FabricMap::mouseMoveEvent(QMouseEvent* event) {
  if (event->buttons().testFlag(Qt::LeftButton)) {
    const double moved = (event->position().x() - grip_.x()) / tree_.width();
    const int step = scene_.group.front();
    const double first = strip_area().contains(grip_) ? (event->position().x() - strip_area().left()) /
                                                                strip_area().width() * fabric_->wiring.nodes() -
                                                            nodes_.count / 2.0
                                                      : gripped_first_ - moved * nodes_.count;
    if (std::abs(event->position().x() - grip_.x()) > 4)
      look_at({static_cast<int>(std::lround(first / step)) * step, nodes_.count});
    return;
  }
  if (const int box = box_at(event->position()); std::exchange(hovered_, box) != box) update();
  show_tip(*event);
}

void FabricMap::mouseDoubleClickEvent(QMouseEvent* event) {
  const int box = box_at(event->position());
  look_at(box >= 0 ? nodes_under(fabric_->wiring, scene_.boxes[box].devices) : NodeRange{0, fabric_->wiring.nodes()});
}

/// Of a box or a line that stands for many, the first.
void FabricMap::contextMenuEvent(QContextMenuEvent* event) {
  if (const int box = box_at(event->pos()); box >= 0)
    return asked_about_device(scene_.boxes[box].devices.front(), event->globalPos());
  if (const int bundle = bundle_at(event->pos()); bundle >= 0 && scene_.bundles[bundle].first_live >= 0)
    asked_about_cable(scene_.bundles[bundle].first_live, event->globalPos());
}

void FabricMap::leaveEvent(QEvent* /*event*/) {
  hovered_ = -1;
  update();
}

}  // namespace racktwin::gui
