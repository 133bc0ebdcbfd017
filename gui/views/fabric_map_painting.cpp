#include <QPainter>
#include <QPen>
#include <algorithm>
#include <cmath>
#include <set>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/spoken.hpp"
#include "gui/data/wording.hpp"
#include "gui/views/fabric_map.hpp"
#include "gui/widgets/theme.hpp"

namespace racktwin::gui {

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
    const int shown = scene_.shown[row] - (row == 0 ? scene_.other_hosts : 0);
    const bool is_racks = row == 0 && group > 1 && wiring.rack_nodes > 1;
    painter.setFont(font_of(1, true));
    draw_text(painter, box,
              kind == "leaf" && shown != 1 ? qt(core::grouped(shown)) + " leaves" : counted(shown, qPrintable(kind)),
              theme().text);
    painter.setFont(font_of(0.86));
    if (group > 1)
      draw_text(painter, box.translated(0, line_),
                (is_racks ? counted(group / wiring.rack_nodes, "rack") : QString::number(group)) + " per box",
                theme().muted);
    if (row == 0 && scene_.other_hosts > 0)
      draw_text(painter, {tree_.left(), tree_.bottom() + 2, tree_.width() - 2, line_},
                counted(scene_.other_hosts, "other host") + ", dashed", theme().muted, Qt::AlignRight);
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
      for (const QLineF& line : lines_of(bundle)) {
        // A wide pen is slow, so only few lines get one.
        painter.setPen(QPen(faded(colour_of(bundle.load), opacity), is_focus || crowd <= 80 ? 1.8 : 0, Qt::SolidLine,
                            Qt::FlatCap));
        if (bundle.dead < bundle.cables) painter.drawLine(line);
        if (bundle.dead == 0) continue;
        painter.setPen(QPen(faded(theme().bad, has_focus && !is_focus ? 0.25 : 1), 1.4, Qt::DotLine));
        painter.drawLine(line);
      }
    }
  }
}

void FabricMap::draw_box(QPainter& painter, int number) const {
  const FabricScene::Box& box = scene_.boxes[number];
  const QRectF place = place_of(box);
  const bool is_other_host = fabric_->wiring.devices[box.devices.front()].is_other_host;
  const QColor outline = is_other_host ? theme().muted : theme().border;
  painter.setPen(QPen(number == hovered_ ? theme().accent : outline, 1, is_other_host ? Qt::DashLine : Qt::SolidLine));
  painter.setBrush(is_other_host ? theme().surface : theme().raised);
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
  QString label = fits(QString("%1–%1").arg(longest.position)) ? from + to : from + "\n" + to;
  if (box.devices.size() == 1) {
    // Imported names are long, and differ at their ends.
    const bool is_named = (fits(longest.name) && fits(first.name)) || fits("…0000000000");
    label = is_named ? painter.fontMetrics().elidedText(first.name, Qt::ElideLeft, static_cast<int>(place.width()) - 3)
                     : from;
  }
  if (box.nic >= 0) label = QString::number(box.nic);
  painter.setPen(is_other_host ? theme().muted : theme().text);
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
  draw_text(painter, {0, strip.top(), strip.left() - 6, strip.height()},
            wiring.devices[wiring.rows.front().devices.back()].is_other_host ? "All hosts" : "All nodes",
            theme().muted);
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

}  // namespace racktwin::gui
