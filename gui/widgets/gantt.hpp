#pragma once

#include <QImage>
#include <QPainter>
#include <QPointF>
#include <QRgb>
#include <QSize>
#include <QString>
#include <functional>
#include <optional>
#include <tuple>
#include <vector>

#include "gui/widgets/plot.hpp"

namespace racktwin::gui {

/// Blocks of time on rows. Where they are smaller than a pixel, each tints it by the area that it covers.
class Gantt : public Plot {
 public:
  struct Block {
    double start = 0;
    double end = 0;
    float top = 0;
    float bottom = 0;
    float share = 1;  // Of the block that is filled.
    QRgb colour = 0;
    int id = 0;
  };
  struct Cross {
    double x = 0;
    double y = 0;
    int id = 0;
  };
  struct Content {
    std::vector<Block> blocks;
    std::vector<Cross> crosses;
    std::function<QString(int)> label_of;
    std::function<QString(int)> tip_of;
    float faintest = 0;  // A pixel that is touched at all is tinted this much, so that the shortest block shows.
  };

  Gantt(const QString& name, Options options);

  void set_content(Content content);
  [[nodiscard]] QString tip_at(QPointF at) const override;

  Signal<int> clicked;  // An id.

 protected:
  void click(QPointF at) override;
  void draw_data(QPainter& painter) override;
  void draw_heading(QPainter& painter, const QRectF& area) override;

 private:
  [[nodiscard]] std::optional<int> id_at(QPointF at) const;
  void draw_block(QPainter& painter, const Block& block) const;
  [[nodiscard]] QImage blended(QSize size) const;
  /// Nothing if there are too many to draw one by one.
  [[nodiscard]] std::optional<std::vector<Block>> few_visible() const;

  Content content_;
  struct {
    std::tuple<Range, Range, QSize> of;
    std::optional<std::vector<Block>> blocks;
    QImage image;
  } picture_;
};

}  // namespace racktwin::gui
