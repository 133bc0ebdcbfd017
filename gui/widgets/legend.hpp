#pragma once

#include <QColor>
#include <QPaintEvent>
#include <QRectF>
#include <QResizeEvent>
#include <QString>
#include <QWidget>
#include <vector>

namespace racktwin::gui {

/// Colours and what they mean, wrapped onto as many lines as they need.
class Legend : public QWidget {
 public:
  enum class Shape { square, dot, cross, dashes };
  struct Entry {
    QString text;
    QColor colour;
    Shape shape = Shape::square;
  };

  Legend();

  void set_entries(std::vector<Entry> entries);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  [[nodiscard]] std::vector<QRectF> places() const;
  void fit();

  std::vector<Entry> entries_;
};

}  // namespace racktwin::gui
