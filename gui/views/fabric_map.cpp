#include "gui/views/fabric_map.hpp"

#include <QFontMetricsF>
#include <QPen>
#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/spoken.hpp"
#include "gui/data/wording.hpp"
#include "gui/widgets/theme.hpp"

namespace racktwin::gui {

FabricMap::FabricMap() : Canvas("fabric map") { setMinimumSize(420, 22 * fontMetrics().height()); }

void FabricMap::set_fabric(std::shared_ptr<const FabricLoads> fabric, int period, double full_heat) {
  const bool keeps_zoom = fabric_ && fabric_->wiring.nodes() == fabric->wiring.nodes();
  fabric_ = std::move(fabric);
  period_ = period;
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

QLineF FabricMap::line_of(const FabricScene::Bundle& bundle) const {
  const QRectF lower = place_of(scene_.boxes[bundle.lower]);
  const QRectF upper = place_of(scene_.boxes[bundle.upper]);
  return {lower.center().x(), lower.top(), upper.center().x(), upper.bottom()};
}

QColor FabricMap::colour_of(int load) const {
  return load < 0 ? theme().border : theme().heat(period().utilization(load) / full_heat_);
}

void FabricMap::paintEvent(QPaintEvent* /*event*/) {
  if (!fabric_) return;
  QPainter painter(this);
  draw_scale(painter);
  draw_rows(painter);
  draw_strip(painter);
  painter.setRenderHint(QPainter::Antialiasing);
  draw_bundles(painter);
  painter.setFont(font_of(0.86));
  for (int box = 0; box < core::count_of(scene_.boxes); ++box) draw_box(painter, box);
}

void FabricMap::draw_scale(QPainter& painter) const {
  painter.setFont(font_of(1, true));
  const QString title = "Link load (% of capacity)";
  double left = painter.fontMetrics().horizontalAdvance(title);
  draw_text(painter, {0, 2, left, line_}, title, theme().text);
  painter.setFont(font_of(0.92));
  const auto write = [&](const QString& text, double before) {
    const double wide = painter.fontMetrics().horizontalAdvance(text);
    draw_text(painter, {left + before, 2, wide, line_}, text, theme().muted);
    left += before + wide + 6;
  };
  write("0", 18);
  for (int step = 0; step < 40; ++step, left += 3)
    painter.fillRect(QRectF(left, line_ / 2 - 2, 3, 8), theme().heat(step / 39.0));
  write(QString::number(100 * full_heat_) + "%", 6);
  for (const auto& [text, pen] :
       {std::pair{"idle", QPen(theme().border, 2)}, {"dead", QPen(theme().bad, 2, Qt::DotLine)}}) {
    painter.setPen(pen);
    painter.drawLine(QLineF(left + 14, line_ / 2 + 2, left + 32, line_ / 2 + 2));
    write(text, 38);
  }
  const QString hint = "Scroll to zoom, drag to pan, double-click a box to enter it";
  if (painter.fontMetrics().horizontalAdvance(hint) < width() - left - 20)
    draw_text(painter, {left, 2, width() - left - 2, line_}, hint, theme().muted, Qt::AlignRight);
}

void FabricMap::draw_rows(QPainter& painter) const {
  const Wiring& wiring = fabric_->wiring;
  for (int row = 0; row < core::count_of(scene_.shown); ++row) {
    const QRectF box(0, place_of({row}).top(), tree_.left() - 6, line_);
    const QString kind = wiring.rows[row].kind;
    const int group = scene_.group[row];
    const bool is_racks = row == 0 && group > 1 && wiring.rack_nodes > 1;
    painter.setFont(font_of(1, true));
    draw_text(painter, box,
              kind == "leaf" && scene_.shown[row] != 1 ? qt(core::grouped(scene_.shown[row])) + " leaves"
                                                       : counted(scene_.shown[row], qPrintable(kind)),
              theme().text);
    painter.setFont(font_of(0.86));
    if (group > 1)
      draw_text(painter, box.translated(0, line_),
                (is_racks ? counted(group / wiring.rack_nodes, "rack") : QString::number(group)) + " per box",
                theme().muted);
    if (row == 0 && scene_.has_ports) draw_text(painter, box.translated(0, -1.3 * line_), "NIC ports", theme().muted);
  }
}

void FabricMap::draw_bundles(QPainter& painter) const {
  std::vector<int> by_row(scene_.shown.size());
  for (const auto& bundle : scene_.bundles) ++by_row[scene_.boxes[bundle.lower].row];
  std::set<std::pair<int, int>> picked;
  if (picked_ >= 0) {
    std::vector<std::vector<int>> boxes_of(fabric_->wiring.devices.size());
    for (int box = 0; box < core::count_of(scene_.boxes); ++box) {
      for (const int device : scene_.boxes[box].devices) boxes_of[device].push_back(box);
    }
    for (const int number : fabric_->links[period().loads[picked_].link].cables) {
      const Wiring::Cable& cable = fabric_->wiring.cables[number];
      for (const int lower : boxes_of[cable.lower]) {
        const int nic = scene_.boxes[lower].nic;
        if (!boxes_of[cable.upper].empty() && (nic < 0 || fabric_->wiring.devices[cable.lower].up[nic] == number))
          picked.emplace(lower, boxes_of[cable.upper].front());
      }
    }
  }
  const bool has_focus = hovered_ >= 0 || !picked.empty();
  for (const bool draws_focus : {false, true}) {
    for (const auto& bundle : scene_.bundles) {
      const bool is_focus = hovered_ >= 0 ? bundle.lower == hovered_ || bundle.upper == hovered_
                                          : picked.contains({bundle.lower, bundle.upper});
      if (is_focus != draws_focus) continue;
      const int crowd = by_row[scene_.boxes[bundle.lower].row];
      const double opacity = is_focus ? 1 : has_focus ? 0.13 : crowd > 300 ? 0.5 : crowd > 80 ? 0.75 : 1;
      if (bundle.dead < bundle.cables)
        draw_line(painter, line_of(bundle), faded(colour_of(bundle.load), opacity), is_focus || crowd <= 80);
      if (bundle.dead == 0) continue;
      painter.setPen(QPen(faded(theme().bad, has_focus && !is_focus ? 0.25 : 1), 1.4, Qt::DotLine));
      painter.drawLine(line_of(bundle));
    }
  }
}

void FabricMap::draw_box(QPainter& painter, int number) const {
  const FabricScene::Box& box = scene_.boxes[number];
  const QRectF place = place_of(box);
  painter.setPen(number == hovered_ ? theme().accent : theme().border);
  painter.setBrush(theme().raised);
  painter.drawRoundedRect(place, 3, 3);
  if (box.load >= 0)
    painter.fillRect(QRectF(place.left() + 1, box.row == 0 ? place.top() : place.bottom() - 3, place.width() - 2, 3),
                     colour_of(box.load));
  const Wiring::Device& first = fabric_->wiring.devices[box.devices.front()];
  const QString from = QString::number(first.position);
  const QString to = "–" + QString::number(fabric_->wiring.devices[box.devices.back()].position);
  // The boxes of a row are labelled alike, so the one with the longest numbers decides.
  const auto last = std::find_if(scene_.boxes.rbegin(), scene_.boxes.rend(),
                                 [&](const auto& other) { return other.row == box.row && other.nic < 0; });
  const Wiring::Device& longest = fabric_->wiring.devices[last->devices.back()];
  const auto fits = [&](const QString& text) {
    return painter.fontMetrics().horizontalAdvance(text) <= place.width() - 4;
  };
  const QString label = box.nic >= 0              ? QString::number(box.nic)
                        : box.devices.size() == 1 ? (fits(longest.name) && fits(first.name) ? first.name : from)
                        : fits(QString("%1–%1").arg(longest.position)) ? from + to
                                                                       : from + "\n" + to;
  painter.setPen(theme().text);
  painter.drawText(place.translated(0, box.row == 0 ? 1 : -1), Qt::AlignCenter, label);
}

void FabricMap::draw_strip(QPainter& painter) const {
  const Wiring& wiring = fabric_->wiring;
  const QRectF strip = strip_area();
  const auto x_of = [&](int node) { return std::round(strip.left() + strip.width() * node / wiring.nodes()); };
  int hottest = -1;
  for (int node = 0; node < wiring.nodes(); ++node) {
    for (const int cable : wiring.devices[wiring.rows.front().devices[node]].up) {
      if (period().utilization(period().by_cable[cable]) > period().utilization(hottest))
        hottest = period().by_cable[cable];
    }
    if (x_of(node + 1) > x_of(node))
      painter.fillRect(QRectF(x_of(node), strip.top(), x_of(node + 1) - x_of(node), strip.height()),
                       colour_of(std::exchange(hottest, -1)));
  }
  painter.setFont(font_of(0.86));
  draw_text(painter, {0, strip.top(), strip.left() - 6, strip.height()}, "All nodes", theme().muted);
  const auto& starts = fabric_->pod_starts;
  double free_from = 0;
  for (int pod = 0; pod < core::count_of(starts) && starts.size() > 1 && starts.size() <= 128; ++pod) {
    const QString label = QString("pod %1").arg(pod);
    const QRectF box(x_of(starts[pod]) + 2, strip.bottom() + 4, painter.fontMetrics().horizontalAdvance(label),
                     strip.height());
    if (pod > 0) painter.fillRect(QRectF(box.left() - 3, strip.top(), 2, strip.height()), theme().surface);
    if (box.left() < free_from || box.right() > width()) continue;
    draw_text(painter, box, label, theme().muted);
    free_from = box.right() + 6;
  }
  if (nodes_.count == wiring.nodes()) return;
  const QRectF window(QPointF(x_of(nodes_.first), strip.top()),
                      QPointF(x_of(nodes_.first + nodes_.count), strip.bottom()));
  painter.fillRect(QRectF(strip.topLeft(), window.bottomLeft()), faded(theme().surface, 0.6));
  painter.fillRect(QRectF(window.topRight(), strip.bottomRight()), faded(theme().surface, 0.6));
  painter.setPen(QPen(theme().accent, 2));
  painter.drawRect(window.adjusted(-1, -2, 1, 2));
}

int FabricMap::box_at(QPointF at) const {
  const auto found = std::ranges::find_if(scene_.boxes, [&](const auto& box) { return place_of(box).contains(at); });
  return found == scene_.boxes.end() ? -1 : static_cast<int>(found - scene_.boxes.begin());
}

int FabricMap::bundle_at(QPointF at) const {
  int best = -1;
  double least = 4;
  for (int number = 0; number < core::count_of(scene_.bundles); ++number) {
    const QLineF line = line_of(scene_.bundles[number]);
    const QPointF apart = at - line.p1();
    const double distance = std::abs(apart.x() * line.dy() - apart.y() * line.dx()) / line.length();
    if (at.y() <= line.y1() && at.y() >= line.y2() && distance <= least)
      std::tie(best, least) = std::pair(number, distance);
  }
  return best;
}

QString FabricMap::name_of(const FabricScene::Box& box) const {
  const QString first = fabric_->wiring.devices[box.devices.front()].name;
  if (box.nic >= 0) return first + QString(" nic %1").arg(box.nic);
  return box.devices.size() == 1 ? first : first + " to " + fabric_->wiring.devices[box.devices.back()].name;
}

QStringList FabricMap::describe(int load) const {
  if (load < 0) return {"No traffic"};
  const FabricLoads::Load& hottest = period().loads[load];
  const FabricLoads::Link& link = fabric_->links[hottest.link];
  return {"Busiest: " + link.name,
          qt(core::percent(hottest.utilization)) + ": " + spoken("bytes_per_s", hottest.rate) + " of " +
              spoken("bytes_per_s", link.capacity),
          "Mostly " + fabric_->traffic[hottest.traffic] + " (" + fabric_->jobs[hottest.job] + ")"};
}

QString FabricMap::tip_at(QPointF at) const {
  if (const int box = box_at(at); box >= 0)
    return tooltip(QStringList{name_of(scene_.boxes[box])} + describe(scene_.boxes[box].load));
  const int number = bundle_at(at);
  if (number < 0) return {};
  const FabricScene::Bundle& bundle = scene_.bundles[number];
  const QString cables = counted(bundle.cables, "cable") +
                         (bundle.dead > 0 ? QString(", %1 dead").arg(bundle.dead) : "") + ", " +
                         qt(core::three_figures(bundle.gigabits)) + " Gb/s each way";
  return tooltip(
      QStringList{name_of(scene_.boxes[bundle.lower]) + " ↔ " + name_of(scene_.boxes[bundle.upper]), cables} +
      describe(bundle.load));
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

void FabricMap::leaveEvent(QEvent* /*event*/) {
  hovered_ = -1;
  update();
}

}  // namespace racktwin::gui
