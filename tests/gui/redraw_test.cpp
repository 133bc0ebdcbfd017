#include <QApplication>
#include <QChartView>
#include <QColor>
#include <QImage>
#include <QMouseEvent>
#include <QPainter>
#include <QRectF>
#include <QString>
#include <QSvgRenderer>
#include <QToolTip>
#include <algorithm>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "driver.hpp"
#include "gui/widgets/bars.hpp"
#include "gui/widgets/theme.hpp"

namespace racktwin::gui {
namespace {

/// The picture of a whole view, as on the screen or in an export.
struct Picture {
  const char* name;
  QImage image;
};

std::vector<Picture> pictures_of(View& view, QWidget& page) {
  QImage from_svg(page.size(), QImage::Format_RGB32);
  QPainter painter(&from_svg);
  QSvgRenderer(view.as_svg()).render(&painter);
  painter.end();
  return {{"screen", page.grab().toImage()}, {"PNG", view.as_image().scaled(page.size())}, {"SVG", from_svg}};
}

/// Reads a chart as a person does: finds each design's dot beside its name, and measures the bar on that line.
void check_bars_against_labels(Driver& gui, const QString& name, const std::string& figures) {
  auto& bars = gui.the<QChartView>(name);
  const std::vector<Shown> designs = gui.window->workspace().compared();
  const auto total_of = [&](const Shown& design) {
    double total = 0;
    for (const std::string& key : core::words(figures)) total += design.result->figure(key);
    return total;
  };
  const double largest = total_of(std::ranges::max(designs, {}, total_of));

  QWidget& page = *bars.parentWidget()->parentWidget();
  const QRectF area = bars.chart()->plotArea().translated(bars.mapTo(&page, QPoint()));
  const int dots_x = bars.mapTo(&page, QPoint(5, 0)).x();
  for (const Picture& picture : pictures_of(gui.window->view(), page)) {
    for (const Shown& design : designs) {
      INFO(name.toStdString() << " of " << design.name.toStdString() << " in the " << picture.name);
      int y = static_cast<int>(area.top());
      while (y < area.bottom() && picture.image.pixel(dots_x, y) != theme().design(design.colour).rgb()) ++y;
      REQUIRE(y < area.bottom());

      int end = 0;
      for (int x = static_cast<int>(area.left()); x < area.right(); ++x) {
        for (int part = 0; part < 6; ++part) end = picture.image.pixel(x, y) == theme().part(part).rgb() ? x + 1 : end;
      }
      // The slack is for the thinnest parts, which leave no pixel of their own colour.
      CHECK(end - area.left() == Approx(area.width() * total_of(design) / largest).margin(6));
    }
  }
}

void rename_selected(Driver& gui, const QString& name) {
  gui.act("edit");
  gui.type("name", name);
  gui.settle();
  gui.act("hide editor");
}

TEST_CASE("gui: each stacked bar stands beside its own label after every kind of redraw, and in the exports") {
  Driver gui;
  const auto write = [&](const char* name, const char* batch, const char* tokens) {
    const std::string yaml = core::replace_all(core::replace_all(two_stages, "128", batch), "100B", tokens);
    return gui.write(name + std::string(".yaml"), core::replace_all(yaml, "name: train", std::string("name: ") + name));
  };
  gui.open({write("a", "128", "100B"), write("b", "1024", "400B"), write("c", "512", "200B")});
  Workspace& workspace = gui.window->workspace();
  const int first = workspace.designs().front().id;

  const std::vector<std::pair<const char*, std::function<void()>>> redraws{
      {"opening", [] {}},
      {"Ctrl+T", [&] { gui.act("theme"); }},
      {"a new name", [&] { rename_selected(gui, "a much longer name"); }},
      {"a new baseline", [&] { gui.act("baseline"); }},
      {"an edit", [&] { workspace.set_text(first, QString(workspace.find(first)->text).replace("100B", "900B")); }},
      {"a new size", [&] { gui.window->resize(1000, 700); }},
      {"Ctrl+T behind another view",
       [&] {
         for (const char* action : {"view fabric", "theme", "view compare"}) gui.act(action);
       }},
      {"a design less", [&] { workspace.set_compared(first, false); }},
      {"a design more", [&] { workspace.set_compared(first, true); }},
      {"closing a design", [&] { workspace.close(first); }}};
  for (const auto& [cause, redraw] : redraws) {
    INFO("after " << cause);
    redraw();
    gui.settle();
    for (const auto& [chart, figure] : {std::pair{"step", "jobs.0.step_time_s"},
                                        {"energy", "energy.facility_kwh"},
                                        {"carbon", "carbon.operational_kg carbon.embodied_kg"},
                                        {"cost", "cost.total"}})
      check_bars_against_labels(gui, chart, figure);
  }
}

TEST_CASE("gui: a bar's tip is of the bar under the pointer, lying or standing, each time that it is drawn") {
  const Driver gui;
  for (const Qt::Orientation orientation : {Qt::Horizontal, Qt::Vertical}) {
    Bars bars("bars", orientation);
    bars.resize(400, 200);
    bars.show();
    for (int time = 0; time < 3; ++time) {
      int asked = -1;
      bars.set_content({.figure = "time_s",
                        .categories = {"long", "short", "shorter"},
                        .marks = {Qt::red, Qt::green, Qt::blue},
                        .sets = {{"all", Qt::magenta, {9, 2, 1}}},
                        .tip_of = [&](int /*set*/, int category) { return QString::number(asked = category); }});
      QTest::qWait(10);
      // Only the first category's bar reaches this far.
      const QRectF area = bars.chart()->plotArea();
      const QPoint spot = orientation == Qt::Horizontal
                              ? QPointF(area.center().x(), area.top() + area.height() / 6).toPoint()
                              : QPointF(area.left() + area.width() / 6, area.center().y()).toPoint();
      CHECK(bars.grab().toImage().pixelColor(spot) == Qt::magenta);
      for (const QPoint at : {QPoint(1, 1), spot}) {
        QMouseEvent move(QEvent::MouseMove, at, bars.mapToGlobal(at), Qt::NoButton, Qt::NoButton, Qt::NoModifier);
        QApplication::sendEvent(bars.viewport(), &move);
      }
      CHECK(asked == 0);
      QToolTip::hideText();
    }
  }
}

TEST_CASE("gui: every view is drawn as it was at first once a change is undone") {
  Driver gui;
  const std::string failing = two_stages + "failures: {node_mtbf: 20 h, repair: 1 h}\n";
  const QString scenario = gui.write("a.yaml", failing);
  const std::string gemms = gui.folder.write(
      "gemms.csv", "m,n,k,precision,time_us\n4096,4096,4096,bf16,210\n8192,8192,8192,bf16,1650\n512,512,512,bf16,4\n");
  REQUIRE(testing::shell("cd " + gui.folder.path() +
                         " && racktwin sweep a.yaml --vary cluster.nodes=4,8,16 --out sweep" +
                         " && racktwin calibrate fit " + gemms + " --scenario a.yaml --out profile.yaml")
              .status == 0);
  gui.open({qt(gui.folder.path("sweep")), qt(gui.folder.path("profile.yaml")),
            gui.result_of("b", failing, "--set name=other --set cluster.nodes=4"), scenario});

  for (const QString& name : view_names()) {
    if (name == "serving" || name == "reconcile") continue;  // These designs give them nothing.
    INFO(name.toStdString());
    gui.open({}, name);
    REQUIRE(gui.window->view().has_content());
    const QImage at_first = gui.window->view().as_image();
    const auto is_as_at_first = [&] {
      gui.settle();
      return gui.window->view().as_image() == at_first;
    };

    gui.act("theme");
    CHECK(!is_as_at_first());
    gui.act("theme");
    CHECK(is_as_at_first());

    for (const char* design_name : {"renamed", "train"}) rename_selected(gui, design_name);
    CHECK(is_as_at_first());

    const QSize size = gui.window->size();
    gui.window->resize(size + QSize(300, 100));
    CHECK(!is_as_at_first());
    gui.window->resize(size);
    CHECK(is_as_at_first());
  }
}

}  // namespace
}  // namespace racktwin::gui
