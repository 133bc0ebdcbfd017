#pragma once

#include <QColor>
#include <QEvent>
#include <QKeyEvent>
#include <QLineF>
#include <QMouseEvent>
#include <QPaintEvent>
#include <QPainter>
#include <QPointF>
#include <QRectF>
#include <QResizeEvent>
#include <QString>
#include <QWheelEvent>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "gui/data/fabric/fabric_scene.hpp"
#include "gui/data/signal.hpp"
#include "gui/widgets/drawing.hpp"

namespace racktwin::gui {

/// The tree above a range of nodes, tier by tier, with a strip of all nodes under it.
class FabricMap : public Canvas {
 public:
  FabricMap();

  /// `full_heat` is the utilization that takes the last colour.
  void set_fabric(std::shared_ptr<const FabricLoads> fabric, std::shared_ptr<const FabricLoads::Period> period,
                  double full_heat);
  void look_at(NodeRange nodes);
  /// Zooms to a load's link, and picks it out.
  void show_load(int load);

  [[nodiscard]] NodeRange nodes() const { return nodes_; }
  [[nodiscard]] const FabricScene& scene() const { return scene_; }
  [[nodiscard]] QRectF place_of(const FabricScene::Box& box) const;
  [[nodiscard]] QString tip_at(QPointF at) const override;

  Signal<int, QPoint> asked_about_device;
  Signal<int, QPoint> asked_about_cable;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  [[nodiscard]] const FabricLoads::Period& period() const { return *period_; }
  [[nodiscard]] QRectF strip_area() const;
  /// Each runs upwards.
  [[nodiscard]] std::vector<QLineF> lines_of(const FabricScene::Bundle& bundle) const;
  [[nodiscard]] QColor colour_of(int load) const;
  [[nodiscard]] int box_at(QPointF at) const;
  [[nodiscard]] int bundle_at(QPointF at) const;
  [[nodiscard]] int node_at(double x) const;
  void zoom(int node, bool is_inwards);
  void draw_scale(QPainter& painter) const;
  void draw_rows(QPainter& painter) const;
  void draw_bundles(QPainter& painter) const;
  void draw_box(QPainter& painter, int number) const;
  void draw_strip(QPainter& painter) const;

  std::shared_ptr<const FabricLoads> fabric_;
  std::shared_ptr<const FabricLoads::Period> period_;
  double full_heat_ = 1;
  NodeRange nodes_;
  FabricScene scene_;
  QRectF tree_;
  double line_ = 0;                             // Of text.
  int hovered_ = -1;                            // A box.
  int picked_ = -1;                             // A load.
  int wheel_ = 0;                               // Turn that has not yet made a notch.
  std::optional<std::pair<QPointF, int>> aim_;  // The node under the pointer when it came to rest.
  QPointF grip_;
  int gripped_first_ = 0;
};

}  // namespace racktwin::gui
