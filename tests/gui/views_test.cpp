#include <fmt/core.h>

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QFile>
#include <QPalette>
#include <QPoint>
#include <QPointF>
#include <QPushButton>
#include <QString>
#include <QStringList>
#include <QTableView>
#include <QTest>
#include <algorithm>
#include <cmath>
#include <string>

#include "driver.hpp"
#include "gui/views/fabric_map.hpp"
#include "gui/widgets/gantt.hpp"
#include "gui/widgets/line_plot.hpp"
#include "gui/widgets/scatter.hpp"
#include "gui/widgets/theme.hpp"

namespace racktwin::gui {
namespace {

std::string tip_on(const Plot& plot, double x, double y) { return plot.tip_at(plot.place(x, y)).toStdString(); }

int cables_drawn(const Driver& gui) {
  int cables = 0;
  for (const auto& bundle : gui.the<FabricMap>("fabric map").scene().bundles) cables += bundle.cables;
  return cables;
}

TEST_CASE("gui: the fabric zooms from racks to ports, and its hottest link is the summary's") {
  for (const std::string routing : {"adaptive", "d-mod-k", "ecmp"}) {
    Driver gui;
    gui.open({gui.result_of("run", two_stages, "--set fabric.oversubscription=3 --set fabric.routing=" + routing)},
             "fabric");
    const core::Json summary = core::Json::parse(gui.read("run/summary.json"));
    auto& table = gui.the<QTableView>("hot links");
    const QAbstractItemModelTester tester(table.model(), QAbstractItemModelTester::FailureReportingMode::Fatal);
    const auto& hot = summary["fabric"]["hot_links"];
    REQUIRE(hot.size() == 3);
    for (int row = 0; row < 3; ++row) {
      const auto tier = std::find_if(hot.begin(), hot.end(), [&](const core::Json& link) {
        return table.model()->index(row, 1).data() == qt(link["tier"]);
      });
      CHECK(table.model()->index(row, 6).data().toString().toStdString() ==
            fmt::format("{:.1f}%", 100 * tier->at("utilization").get<double>()));
    }
    auto& map = gui.the<FabricMap>("fabric map");
    CHECK(cables_drawn(gui) == summary["fabric"]["cables"]);
    CHECK(map.scene().bundles.back().load == 0);
    CHECK_SAYS(gui.drawn(), fmt::format("|{} leaves|", summary["fabric"]["switches_by_tier"][0].get<int>()));
    Driver::turn_wheel(map, {map.width() - 10.0, 100}, 1);
    Driver::turn_wheel(map, {map.width() - 10.0, 100}, 1);
    CHECK(map.nodes() == NodeRange{6, 2});
    CHECK_SAYS(gui.drawn(), "|NIC ports|");
    const auto port = std::ranges::find(map.scene().boxes, 3, &FabricScene::Box::nic);
    CHECK_SAYS(map.tip_at(map.place_of(*port).center()).toStdString(), "node-6 nic 3");
    QTest::keyClick(&map, Qt::Key_0);
    CHECK(map.nodes().count == 8);
    for (int row = 0; row < 3; ++row) {
      table.selectRow(row);
      if (table.model()->index(row, 1).data() == "node-leaf") CHECK(map.nodes().count == 1);
    }
  }
}

TEST_CASE("gui: the fabric adds up jobs that run together, keeps apart those that do not, and shows dead cables") {
  Driver gui;
  const std::string job = "model: gpt3-125m, gpus: 32, batch: {global: 32}";
  gui.open(
      {gui.result_of("run",
                     "cluster: {nodes: 8}\nfabric: {switch: {preset: qm9700, radix: 16}, faults: [{switch: spine-0}]}\n"
                     "jobs: [{name: a, " +
                         job + "}, {name: b, " + job + "}, {name: c, submit: 1 day, " + job + "}]")},
      "fabric");
  CHECK(gui.the<QComboBox>("jobs running").count() == 3);
  gui.choose("jobs running", "a + b");
  const std::string together = gui.window->view().csv();
  CHECK((core::contains(together, ",a,") && core::contains(together, ",b,") && !core::contains(together, ",c,")));
  gui.choose("jobs running", "c");
  CHECK(!core::contains(gui.window->view().csv(), ",a,"));
  CHECK_SAYS(gui.label("subtitle"), "(16 dead)");
  gui.open({gui.result_of("alone", "cluster: {nodes: 1}")});
  CHECK_SAYS(gui.drawn(), "This design has no fabric");
}

const std::string two_pools = R"(name: both
cluster: {name: east, nodes: 2, node: dgx-h100}
facility: {cooling: {pue: 1.5}, grid: {carbon: 400 g/kWh}}
pools:
  - name: north
    cluster: {nodes: 3, node: {preset: dgx-h100, nics: 2}}
    facility: {cooling: {pue: 1.1}, grid: {carbon: 20 g/kWh}}
jobs:
  - {name: here, pool: east, gpus: 16, duration: 10 h}
  - {name: there, pool: north, gpus: 24, model: gpt3-125m, batch: {global: 24}}
)";

TEST_CASE("gui: each pool has its own fabric and its own facility, also in an exported result") {
  Driver gui;
  gui.open({gui.write("both.yaml", two_pools)});
  gui.act("export result", {Driver::choosing(qt(gui.folder.path("kept")))});
  gui.settle();
  gui.act("close");
  gui.open({qt(gui.folder.path("kept"))}, "fabric");
  CHECK(cables_drawn(gui) == 2 * 8);
  CHECK(!core::contains(gui.window->view().csv(), ",there,"));
  gui.choose("pool", "north");
  CHECK(cables_drawn(gui) == 3 * 2);
  CHECK_SAYS(gui.window->view().csv(), ",there,");
  gui.open({}, "facility");
  auto& carbon = gui.the<LinePlot>("carbon plot");
  const double middle = carbon.shown_x().low + carbon.shown_x().span() / 2;
  CHECK_SAYS(tip_on(carbon, middle, 100), "both, east: 400 g/kWh<br>both, north: 20 g/kWh");
  CHECK_SAYS(tip_on(gui.the<LinePlot>("PUE plot"), middle, 1.2), "both, east: 1.500<br>both, north: 1.100");
  CHECK_SAYS(gui.window->view().csv(), ",north\n");
  REQUIRE(QDir(qt(gui.folder.path("kept/pools"))).removeRecursively());
  gui.open({qt(gui.folder.path("kept"))});
  CHECK_SAYS(tip_on(carbon, middle, 100), "both, east: 400 g/kWh</p>");
}

TEST_CASE("gui: an imported fabric is untangled, and its cables within a tier carry load") {
  Driver gui;
  // Two leaves that are cabled only to each other. The first has the last hosts.
  std::ignore = gui.write("ports.txt", R"(SW 1 1 0x01 4x NDR - CA 13 1 0x13 ( 'right' - 'n3 mlx5_0' )
SW 1 2 0x01 4x NDR - CA 14 1 0x14 ( 'right' - 'n4 mlx5_0' )
SW 2 1 0x02 4x NDR - CA 11 1 0x11 ( 'left' - 'n1 mlx5_0' )
SW 2 2 0x02 4x NDR - CA 12 1 0x12 ( 'left' - 'n2 mlx5_0' )
SW 1 3 0x01 4x NDR - SW 2 3 0x02 ( 'right' - 'left' )
SW 2 3 0x02 4x NDR - SW 1 3 0x01 ( 'left' - 'right' )
)");
  for (const std::string routing : {"adaptive", "ecmp"}) {
    gui.open({gui.result_of(routing,
                            "cluster: {node: {preset: dgx-h100, nics: 1}}\nfabric: {import: ports.txt}\n"
                            "jobs: [{model: gpt3-125m, batch: {global: 32}}]\n",
                            "--set fabric.routing=" + routing)},
             "fabric");
    REQUIRE(gui.window->view().has_content());
    CHECK(cables_drawn(gui) == 5);
    CHECK_SAYS(gui.drawn(), "|left|right|");
    const FabricScene& scene = gui.the<FabricMap>("fabric map").scene();
    CHECK(std::ranges::all_of(scene.bundles, [](const auto& bundle) { return bundle.load >= 0; }));
  }
}

TEST_CASE("gui: the fabric of a torus says where its traffic is") {
  Driver gui;
  gui.open({RACKTWIN_SOURCE "/scenarios/tpu.yaml"}, "fabric");
  CHECK_SAYS(gui.label("subtitle"), "stays on the torus");
  CHECK(!gui.the<QTableView>("hot links").isVisible());
}

TEST_CASE("gui: an SVG holds only the rows of a table that are whole") {
  Driver gui;
  gui.open({gui.result_of("run", two_stages)}, "fabric");
  auto& table = gui.the<QTableView>("hot links");
  table.setFixedHeight(table.height() - table.viewport()->height() + table.rowHeight(0) * 7 / 2);
  gui.settle();
  CHECK(gui.window->view().as_svg().count(">pretrain</text>") == 3);
}

TEST_CASE("gui: the timeline spans one step by stage, and zooms and pans") {
  Driver gui;
  gui.open({gui.result_of("run", two_stages)}, "timeline");
  const double step = core::Json::parse(gui.read("run/summary.json"))["jobs"][0]["step_time_s"];
  auto& plot = gui.the<Gantt>("step timeline");
  CHECK(plot.shown_x().high == near(step, 0.02));
  for (const char* text :
       {"|stage 0|", "|stage 1|", "|Time into the step (ms)|", "|backward|", "|pipeline communication|"})
    CHECK_SAYS(gui.drawn(), text);
  std::string tips;
  for (int place = 1; place < 50; ++place) tips += tip_on(plot, step * place / 50, 1.5);
  CHECK_SAYS(tips, "layer forward</b><br>pretrain: stage 0, micro-batch 0");
  const QPointF middle = plot.place(step / 2, 2);
  const double whole = plot.shown_x().span();
  Driver::turn_wheel(plot, middle, 2);
  CHECK(plot.shown_x().span() == near(whole * 0.75 * 0.75));
  CHECK(plot.place(step / 2, 2).x() == near(middle.x()));
  QTest::mousePress(&plot, Qt::LeftButton, {}, middle.toPoint());
  QTest::mouseMove(&plot, middle.toPoint() + QPoint(50, 0));
  QTest::mouseRelease(&plot, Qt::LeftButton, {}, middle.toPoint() + QPoint(50, 0));
  CHECK(plot.place(step / 2, 2).x() == near(middle.x() + 50));
  QTest::mouseDClick(&plot, Qt::LeftButton, {}, middle.toPoint());
  CHECK(plot.shown_x().span() == whole);
  gui.open({gui.result_of("plain", ten_hours)});
  CHECK_SAYS(gui.drawn(), "This design has no step to show");
}

TEST_CASE("gui: the facility's five charts have units and move together") {
  Driver gui;
  gui.open({gui.result_of("run", ten_hours,
                          "--set facility.cooling.pue=1.5 --set facility.grid.carbon=400g/kWh --set "
                          "facility.grid.price=0.2USD/kWh --set start=2025-03-01")},
           "facility");
  for (const char* text : {"|Facility power (kW)|", "|PUE (total / IT)|", "|Outdoor temperature (°C)|",
                           "|Carbon intensity (g/kWh)|", "|Price of electricity ($/MWh)|", "|Time (UTC), 1 Mar 2025|"})
    CHECK_SAYS(gui.drawn(), text);
  auto& price = gui.the<LinePlot>("price plot");
  const double morning = 1740787200 + 5.5 * 3600;
  CHECK(price.shown_x().span() == 36000);
  CHECK_SAYS(tip_on(price, morning, 100), "Sat 1 Mar 2025, 05:30 UTC</b><br>small: 200 $/MWh");
  CHECK_SAYS(tip_on(gui.the<LinePlot>("carbon plot"), morning, 100), "small: 400 g/kWh");
  CHECK_SAYS(tip_on(gui.the<LinePlot>("PUE plot"), morning, 1.2), "small: 1.500");
  Driver::turn_wheel(price, price.place(morning, 100), 1);
  CHECK(gui.the<LinePlot>("power plot").shown_x().span() == near(27000));
  gui.open({gui.result_of("later", ten_hours, "--set start=2026-07-01")});
  CHECK_SAYS(gui.drawn(), "|Time since the start of each run (h)|");
}

TEST_CASE("gui: operations shows each job on its nodes, the queue and the failures") {
  Driver gui;
  const QString folder = gui.result_of("run", ten_hours, "--set cluster.nodes=4");
  QFile::remove(folder + "/jobs.csv");
  gui.open({folder}, "operations");
  CHECK_SAYS(gui.drawn(), "no record of its jobs");
  std::ignore = gui.write("run/jobs.csv",
                          "name,tenant,gpus,submit_s,start_s,end_s,wait_s,outcome\n#1,vision,3,0,0,14400,0,completed\n'"
                          "=late,speech,4,3600,14400,36000,10800,completed\nnever,speech,4,7200,,,,cancelled\n");
  std::ignore =
      gui.write("run/allocations.csv", "job,start_s,end_s,nodes,gpus\n0,0,14400,0-1 3,3\n1,14400,36000,0-3,4\n");
  std::ignore = gui.write(
      "run/queue.csv",
      "time_s,waiting_jobs,waiting_gpus,busy_gpus,down_gpus\n0,0,0,3,0\n3600,1,4,3,1\n7200,2,8,3,0\n14400,0,0,4,0\n");
  std::ignore = gui.write("run/failures.csv", "time_s,repaired_s,kind,node,job\n3600,7200,gpu,2,\n");
  gui.open({folder});
  auto& jobs = gui.the<Gantt>("jobs plot");
  CHECK_SAYS(tip_on(jobs, 9000, 3), "#1</b><br>3 GPUs for vision");
  CHECK(tip_on(jobs, 10000, 2).empty());
  CHECK_SAYS(tip_on(jobs, 20000, 2), "<b>=late</b>");
  CHECK_SAYS(tip_on(jobs, 20000, 2), "waited 3 h");
  CHECK_SAYS(tip_on(jobs, 5000, 2), "Failure: gpu");
  CHECK_SAYS(tip_on(gui.the<LinePlot>("utilization plot"), 9000, 0.5), "Utilization: 75.0%");
  CHECK_SAYS(tip_on(gui.the<LinePlot>("queue plot"), 9000, 1), "Queue: 2");
  CHECK_SAYS(gui.drawn(), "|Queue (jobs)|");
  gui.choose("colour by", "wait");
  CHECK(jobs.grab().toImage().pixel(jobs.place(30000, 0).toPoint()) == theme().heat(0.5).rgb());
  std::ignore = gui.write("run/allocations.csv", "job,start_s,end_s,nodes,gpus\n0,0,14400,0-9,3\n");
  gui.open({folder});
  CHECK_SAYS(gui.label("message"), "allocations.csv:2: this row names a node");
}

TEST_CASE("gui: operations shows the schedule that the simulator worked out") {
  Driver gui;
  // Two jobs want both nodes for two hours each, so the second waits until the first ends.
  gui.open(
      {gui.write("two.yaml",
                 "cluster: {nodes: 2}\njobs: [{name: a, duration: 2 h}, {name: b, duration: 2 h, tenant: late}]\n")},
      "operations");
  CHECK_SAYS(tip_on(gui.the<Gantt>("jobs plot"), 3600, 1), "<b>a</b>");
  CHECK_SAYS(tip_on(gui.the<Gantt>("jobs plot"), 10800, 0), "16 GPUs for late");
  CHECK_SAYS(tip_on(gui.the<LinePlot>("queue plot"), 3600, 0.5), "Queue: 1");
  CHECK_SAYS(gui.drawn(), "|Utilization|100.0%|Median wait|60 min|");
}

TEST_CASE("gui: each kind of job shows in every view, or says why not") {
  Driver gui;
  const QDir examples(RACKTWIN_SOURCE "/scenarios");
  for (const char* name : {"serving", "resnet50", "two-sites", "hpl", "tpu", "shared-cluster"}) {
    gui.open({examples.filePath(name) + ".yaml"});
    for (const QString& view : view_names()) {
      INFO(name << ", " << view.toStdString());
      gui.open({}, view);
      if (!gui.window->view().has_content()) CHECK(!core::contains(gui.label("message title"), "cannot"));
      if (view == "compare" || view == "facility" || view == "operations") CHECK(gui.window->view().has_content());
    }
  }
  CHECK(gui.notices().empty());
}

TEST_CASE("gui: blocks that are smaller than a pixel tint it by their share of it") {
  const Driver gui;
  Gantt plot("blocks", {});
  plot.setPalette(QPalette(Qt::white));
  plot.resize(400, 200);
  Gantt::Content content;
  for (int block = 0; block < 20'000; ++block)
    content.blocks.push_back({1.0 * block, block + 0.25, 0, 1, 1, qRgb(0, 0, 0)});
  plot.set_axes({.range = {0, 20'000}}, {.range = {0, 1}});
  plot.set_content(content);
  CHECK(qGray(plot.grab().toImage().pixel(plot.place(7000, 0.5).toPoint())) == near(0.75 * 255, 0.05));
}

TEST_CASE("gui: an axis has round ticks in the unit that its title names") {
  const auto said = [](const Axis& axis) {
    const Scale scale = scale_of(axis, axis.range, 5);
    QStringList labels{scale.title};
    for (const Tick& tick : scale.ticks) labels.push_back(tick.label);
    return labels.join('|').toStdString();
  };
  CHECK(said({"Time", "duration_s", {0, 30 * 86400}}) == "Time (days)|0|10|20|30");
  CHECK(said({"Cost", "cost.total", {1.1e6, 2e6}}) == "Cost ($ million)|1.2|1.4|1.6|1.8|2.0");
  CHECK(said({"Air", "dry_bulb_c", {-12, 12}}) == "Air (°C)|-10|-5|0|5|10");
  CHECK(said({"Time", "time_s", {-5.2, -2.9}, Axis::Kind::logarithmic}) == "Time (log scale)|10 µs|100 µs|1 ms");
  CHECK(said({"Time", "", {1735689600, 1735689600 + 360 * 86400}, Axis::Kind::calendar}) ==
        "Time (UTC), 1 Jan 2025 to 27 Dec 2025|2025|Apr|Jul|Oct");
}

TEST_CASE("gui: a fit sets its measurements against the predictions, and can be applied") {
  Driver gui;
  gui.open({gui.write("train.yaml", two_stages)}, "calibration");
  CHECK_SAYS(gui.drawn(), "No measurements are open");
  // Made up: a card that is a quarter slower than the catalog says.
  std::string table = "gpu,precision,m,n,k,time_us\n";
  const auto shapes = "2048x2048x2048,4096x4096x4096,8192x8192x8192,4096x8192x2048,8192x2048x8192,16384x4096x4096";
  const auto predicted =
      testing::shell("racktwin gemm " + gui.folder.path("train.yaml") + " --json --shapes " + shapes).json();
  for (const auto& row : predicted["rows"])
    table += fmt::format("h100-sxm-80gb,bf16,{},{},{},{}\n", row["m"].dump(), row["n"].dump(), row["k"].dump(),
                         1.25e6 * row["time_s"].get<double>());
  table += "a100-sxm-80gb,bf16,8192,8192,4096,2500\n";
  gui.act("fit", {Driver::choosing(gui.write("gemm.csv", table)), Driver::choosing(qt(gui.folder.path("site.yaml")))});
  gui.settle();
  CHECK_SAYS(gui.row("fits", "GPU kernels"), "|20.0%|2|");
  const auto& errors = gui.the<Scatter>("errors").points();
  REQUIRE(errors.size() == 12);
  CHECK(errors.front().y == near(-0.2, 1e-3));
  CHECK(std::abs(errors.back().y) < 0.05);
  CHECK_SAYS(gui.drawn(), "|Measured time (log scale)|");
  gui.the<QPushButton>("Apply to the design").click();
  gui.settle();
  CHECK_SAYS(gui.yaml(), "calibration: " + gui.folder.path("site.yaml"));

  Driver later;
  later.open({qt(gui.folder.path("site.yaml"))});
  CHECK(later.label("fit warnings").starts_with("gemm.csv: 1 row"));
}

TEST_CASE("gui: an nccl-tests log is set beside the selected design") {
  Driver gui;
  const QString scenario =
      gui.write("ideal.yaml", "{cluster: {nodes: 2, node: ideal}, fabric: {technology: ideal}, collectives: ideal}");
  // Two ranks at 50 GB/s reduce 1 GB in 20 ms. This log is made up, and says 25 ms.
  const QString log = gui.write("all_reduce.log", R"(# Collective test starting: all_reduce_perf
#  Rank  0 Group  0 Pid 1 on a device  0 [0x1b] GPU
#  Rank  1 Group  0 Pid 1 on b device  0 [0x1b] GPU
#       size         count      type   redop    root     time   algbw   busbw #wrong     time   algbw   busbw #wrong
#        (B)    (elements)                               (us)  (GB/s)  (GB/s)            (us)  (GB/s)  (GB/s)
  1000000000     250000000     float     sum      -1    25000   40.00   40.00      0    25000   40.00   40.00      0
)");
  gui.open({log});
  CHECK_SAYS(gui.notices(), "open the scenario");
  gui.open({scenario, log});
  CHECK(gui.label("title") == "The median error is 20.0%, for all_reduce on 2 GPUs");
  CHECK_SAYS(gui.window->view().csv(), ",s,0.025,0.02");
}

}  // namespace
}  // namespace racktwin::gui
