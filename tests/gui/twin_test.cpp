// The views as one twin: a moment that they share, parts that fail in a copy, and a layer that opens.
#include <QContextMenuEvent>
#include <QMenu>
#include <QSlider>
#include <QTableView>
#include <QTest>
#include <string>

#include "driver.hpp"
#include "gui/views/fabric_map.hpp"
#include "gui/widgets/box_map.hpp"
#include "gui/widgets/gantt.hpp"

namespace racktwin::gui {
namespace {

/// The first of the menu that a right click has opened.
void take_offer(Driver& gui) {
  auto* menu = gui.window->view().findChild<QMenu*>();
  REQUIRE(menu != nullptr);
  menu->actions().front()->trigger();
  menu->close();
  gui.settle();
}

const Result& selected_result(const Driver& gui) { return *gui.window->workspace().selected()->result; }

TEST_CASE("gui: the hall plays a run, finds a host, and fails a rack in a copy") {
  Driver gui;
  gui.open(
      {gui.write("hall.yaml",
                 "name: site\ncluster: {nodes: 8}\nduration: 10 h\njobs: [{name: early, gpus: 32, duration: 2 h}]\n")},
      "hall");
  auto& floor = gui.the<BoxMap>("floor");
  const auto first_rack = [&] {
    return floor.tip_at(floor.on_screen(floor.boxes().front().place).center()).toStdString();
  };
  const QColor idle = floor.boxes().front().colour;
  CHECK(!core::contains(first_rack(), "Runs early"));
  gui.the<QSlider>("hall scrubber").setValue(100);
  CHECK_SAYS(first_rack(), "Runs early");
  CHECK(floor.boxes().front().colour != idle);
  CHECK_SAYS(gui.label("hall clock"), " at 60 min");

  gui.type("find host", "node-7");
  CHECK_SAYS(gui.drawn(), "|node-7|");

  floor.asked_for_menu(0, {});
  take_offer(gui);
  const Shown copy = gui.window->workspace().selection().front();
  CHECK(copy.name == "site without r01-01");
  CHECK(copy.result->figure("jobs.0.failures") == 1);
  gui.the<QSlider>("hall scrubber").setValue(150);
  CHECK_SAYS(first_rack(), "4 nodes down");
}

TEST_CASE("gui: a node of a further pool fails in a copy") {
  Driver gui;
  gui.open({gui.write("site.yaml",
                      "name: site\ncluster: {nodes: 1}\nfailures: {expected: false, spares: 0, restart: 0 s}\n"
                      "pools: [{name: east, cluster: {nodes: 2}}]\njobs: [{pool: east, gpus: 16, duration: 10 h}]\n")},
           "hall");
  gui.choose("hall pool", "east");
  gui.the<BoxMap>("elevation").asked_for_menu(1, {});
  take_offer(gui);

  // Half of the run is lost, and the node is out for a tenth.
  CHECK(gui.label("title") == "site without node-1");
  CHECK(selected_result(gui).figure("duration_s") == near(16 * 3600));
}

TEST_CASE("gui: a switch and a cable of the fabric fail in a copy") {
  Driver gui;
  gui.open({gui.write("train.yaml", two_stages)}, "fabric");
  auto& map = gui.the<FabricMap>("fabric map");
  const auto top = std::ranges::max(map.scene().boxes, {}, &FabricScene::Box::row);
  QContextMenuEvent click(QContextMenuEvent::Mouse, map.place_of(top).center().toPoint(), {});
  QApplication::sendEvent(&map, &click);
  take_offer(gui);
  CHECK_SAYS(gui.label("title"), "train without core-");
  CHECK_SAYS(gui.drawn(), "(8 dead)");

  gui.the<QTableView>("hot links").customContextMenuRequested({5, 5});
  take_offer(gui);
  CHECK_SAYS(gui.label("title"), " without a cable from ");
  CHECK_SAYS(gui.drawn(), "(9 dead)");
}

TEST_CASE("gui: every view follows the scrubber, and a click on a chart moves it") {
  Driver gui;
  gui.open({gui.write("two.yaml",
                      "cluster: {nodes: 2}\nduration: 10 h\nfailures: none\njobs:\n"
                      "  - {name: early, model: gpt3-1.3b, batch: {global: 64}, steps: 5000}\n"
                      "  - {name: late, model: gpt3-1.3b, batch: {global: 64}, steps: 60000, submit: 6 h}\n")},
           "hall");
  const auto turn_to = [&](const QString& view) {
    gui.window->show_view(view);
    gui.settle();
  };
  gui.the<QSlider>("hall scrubber").setValue(800);

  turn_to("fabric");
  CHECK(gui.label("fabric clock") == "1 job sending at 8 h");
  CHECK(gui.the<QTableView>("hot links").model()->index(0, 2).data() == "late");
  turn_to("timeline");
  CHECK_SAYS(gui.drawn(), "|One step of late|");
  turn_to("facility");
  const auto& power = gui.the<Plot>("power plot");
  CHECK(power.marker().value_or(0) - power.shown_x().low == near(8 * 3600));

  turn_to("operations");
  auto& jobs = gui.the<Gantt>("jobs plot");
  CHECK(jobs.marker().value_or(0) == near(8 * 3600));
  QTest::mouseClick(&jobs, Qt::LeftButton, {}, jobs.place(5 * 3600, 0).toPoint());
  turn_to("fabric");
  CHECK_SAYS(gui.label("fabric clock"), "0 jobs sending at ");
  CHECK(std::abs(gui.the<QSlider>("hall scrubber").value() - 500) <= 2);
}

TEST_CASE("gui: the timeline opens a layer into its kernels and collectives") {
  Driver gui;
  gui.open({gui.write("one.yaml",
                      "cluster: {nodes: 1}\njobs: [{model: {layers: 2, hidden: 4096, heads: 32, vocab: 1024}, "
                      "parallelism: {tensor: 8}, batch: {global: 1, sequence_length: 4096}}]\n")},
           "timeline");
  auto& layer = gui.the<Gantt>("layer");
  const auto tips_along = [&](double lane) {
    std::string tips;
    for (int step = 0; step < 400; ++step)
      tips += layer.tip_at(layer.place(layer.shown_x().high * step / 400, lane)).toStdString();
    return tips;
  };
  CHECK_SAYS(Driver::drawn(layer), " forward (stage 0)");
  CHECK_SAYS(tips_along(0.5), "GEMM 4096 x 1536 x 4096");  // Queries, keys and values: 3 x 4096 / 8.
  CHECK_SAYS(tips_along(1.5), "all_reduce, 32 MiB");       // 4096 x 4096 in bf16.

  auto& step = gui.the<Gantt>("step timeline");
  for (int at = 0; at < 200 && !core::contains(Driver::drawn(layer), " backward ("); ++at) step.clicked(at);
  CHECK_SAYS(Driver::drawn(layer), " backward (stage 0)");
}

}  // namespace
}  // namespace racktwin::gui
