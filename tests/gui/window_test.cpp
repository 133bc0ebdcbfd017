#include <QAbstractItemModel>
#include <QAbstractItemModelTester>
#include <QAbstractItemView>
#include <QAction>
#include <QApplication>
#include <QChartView>
#include <QDragEnterEvent>
#include <QDropEvent>
#include <QEvent>
#include <QFile>
#include <QGraphicsTextItem>
#include <QImage>
#include <QListView>
#include <QMenu>
#include <QMimeData>
#include <QPointer>
#include <QProcess>
#include <QRgb>
#include <QSize>
#include <QString>
#include <QSvgRenderer>
#include <QTableView>
#include <QTest>
#include <QTimer>
#include <QUrl>
#include <QValueAxis>
#include <QVariant>
#include <QWidget>
#include <set>
#include <string>
#include <utility>

#include "driver.hpp"
#include "gui/widgets/theme.hpp"

namespace racktwin::gui {
namespace {

TEST_CASE("gui: result folders are compared against a baseline that can be moved") {
  Driver gui;
  const QAbstractItemModelTester designs(gui.the<QAbstractItemView>("designs").model(),
                                         QAbstractItemModelTester::FailureReportingMode::Fatal);
  const QAbstractItemModelTester figures(gui.the<QAbstractItemView>("comparison").model(),
                                         QAbstractItemModelTester::FailureReportingMode::Fatal);
  gui.open(
      {gui.result_of("a", ten_hours), gui.result_of("b", ten_hours, "--set 'name=<b>quick' --set jobs.0.duration=5h")});
  CHECK_SAYS(gui.drawn(), "|The designs do not do the same work (from 10 to 20 hours of ideal)");
  CHECK(gui.row("comparison", "Time") == "Time|10 h|5 h −50.0%|");
  CHECK(gui.row("comparison", "jobs.0.duration") == "jobs.0.duration|10 h|5h|");
  CHECK(!core::contains(gui.drawn(), "Step time"));
  const auto colour_under = [&](int column) {
    return gui.the<QTableView>("comparison").model()->headerData(column, Qt::Horizontal, colour_role);
  };
  const QVariant quick = colour_under(2);
  gui.act("baseline");
  CHECK(gui.row("comparison", "Time") == "Time|5 h|10 h +100.0%|");
  CHECK(colour_under(1) == quick);
  auto& list = gui.the<QListView>("designs");
  QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, {22, list.visualRect(list.model()->index(1, 0)).center().y()});
  CHECK(gui.row("comparison", "Time") == "Time|10 h|");
}

TEST_CASE("gui: eight designs are compared in eight colours, and a ninth waits") {
  Driver gui;
  gui.open({gui.write("small.yaml", ten_hours)});
  for (int copy = 0; copy < 8; ++copy) gui.act("duplicate");
  gui.settle();
  const QAbstractItemModel& model = *gui.the<QTableView>("comparison").model();
  std::set<QRgb> colours;
  for (int column = 1; column < model.columnCount(); ++column)
    colours.insert(theme().design(model.headerData(column, Qt::Horizontal, colour_role).toInt()).rgb());
  CHECK(model.columnCount() == 9);
  CHECK(colours.size() == 8);
  CHECK_SAYS(gui.notices(), "Eight designs");
}

TEST_CASE("gui: the examples open ready to compare, with every chart and its unit") {
  Driver gui;
  gui.act("examples");
  gui.settle();
  CHECK(gui.notices().empty());
  CHECK_SAYS(gui.label("title"), "b200 is the fastest");
  for (const char* text : {"|Step time (s)|", "|Energy (GWh)|", "|Carbon, with embodied (t CO2e)|",
                           "|Cost of the run ($ million)|", "|pipeline bubble|"})
    CHECK_SAYS(gui.drawn(), text);
  CHECK_SAYS(Driver::drawn(gui.the<QWidget>("memory")), "|capacity 79.2 GiB|");
  for (const int width : {1280, 1000, 1600}) {
    gui.window->resize(width, 800);
    gui.settle();
    // Each number on an axis stands where a bar of that length would end.
    QChart& chart = *gui.the<QChartView>("carbon").chart();
    int ticks = 0;
    for (QGraphicsItem* item : chart.scene()->items()) {
      const auto* label = dynamic_cast<QGraphicsTextItem*>(item);
      if (label == nullptr || !label->isVisible() || label->toPlainText().toInt() == 0) continue;
      const double end = qobject_cast<QValueAxis*>(chart.axes(Qt::Horizontal).front())->max();
      CHECK(label->sceneBoundingRect().center().x() ==
            Approx(chart.plotArea().left() + chart.plotArea().width() * label->toPlainText().toInt() / end).margin(2));
      ++ticks;
    }
    CHECK(ticks >= 2);
  }
  gui.act("quit");
  CHECK(!gui.window->isVisible());
}

TEST_CASE("gui: a run can be cancelled while the window goes on working") {
  Driver gui;
  // Every one of 8,192 ranks takes minutes.
  gui.window->open(
      {gui.write("slow.yaml", core::replace_all(core::replace_all(testing::example(), "nodes: 128", "nodes: 1024"),
                                                "global: 2048", "global: 65536") +
                                  "fidelity: full\n")});
  Driver::wait_until(
      [&] { return gui.window->workspace().runner.findChild<QProcess*>()->state() == QProcess::Running; });
  const QPointer child = gui.window->workspace().runner.findChild<QProcess*>();
  CHECK_SAYS(gui.label("activity"), "Running llama3-70b");
  gui.act("view fabric");
  CHECK_SAYS(gui.drawn(), "Working on llama3-70b");
  gui.act("cancel");
  gui.settle();
  CHECK((child.isNull() || child->state() == QProcess::NotRunning));
  CHECK(gui.row("designs", "llama3-70b-on-1024-h100") == "llama3-70b-on-1024-h100 Cancelled|");
  CHECK(gui.notices().empty());
  CHECK(!gui.the<QAction>("cancel").isEnabled());
}

TEST_CASE("gui: a failed run is a message, and an infeasible one is a result that says why") {
  Driver gui;
  gui.open({gui.write("bad.yaml", "cluster:\n  nodes: many\n")});
  CHECK_SAYS(gui.notices(), "bad did not run: line 2: cluster.nodes");
  CHECK_SAYS(gui.drawn(), "bad has no result");
  gui.open({gui.write("big.yaml", "cluster: {nodes: 1}\njobs: [{model: llama3-70b, batch: {global: 8}}]\n")});
  CHECK(gui.row("designs", "big") == "big Not feasible|");
  CHECK_SAYS(gui.label("warnings"), "does not fit");
}

TEST_CASE("gui: a damaged result folder is a message that names the file") {
  Driver gui;
  const QString folder = gui.result_of("run", two_stages);
  const std::string summary = gui.read("run/summary.json");
  for (const auto& [damaged, message] :
       {std::pair{summary.substr(0, 200), "summary.json:"}, {"{}", "is damaged"}, {"[1]", "is damaged"}}) {
    std::ignore = gui.write("run/summary.json", damaged);
    gui.open({folder});
    CHECK_SAYS(gui.notices(), message);
    CHECK(gui.window->workspace().designs().empty());
  }
  gui.open({qt(gui.folder.path()), qt(gui.folder.path("absent.yaml"))});
  CHECK_SAYS(gui.notices(), "has no summary.json");
  CHECK_SAYS(gui.notices(), "absent.yaml: cannot open it");
  std::ignore = gui.write("run/summary.json", summary);
  const std::string series = gui.read("run/facility.csv");
  std::ignore = gui.write("run/facility.csv", series.substr(0, series.find('\n') + 30));
  std::ignore = gui.write("run/timeline.json", R"({"traceEvents": [{"ph": "X"}]})");
  std::ignore = gui.write("run/links.csv", core::replace_all(gui.read("run/links.csv"), "node-1 ", "node-99 "));
  gui.open({folder});
  CHECK_SAYS(gui.label("title"), "train takes");
  for (const auto& [view, message] : {std::pair{"facility", "facility.csv:2: this row"},
                                      {"timeline", "timeline.json: is not a timeline"},
                                      {"fabric", "has no link 'node-99 "}}) {
    gui.open({}, view);
    CHECK(!gui.window->view().has_content());
    CHECK_SAYS(gui.label("message"), message);
    CHECK(!gui.the<QAction>("export png").isEnabled());
  }
  gui.act("run");
  gui.settle();
  CHECK(gui.window->view().has_content());
}

TEST_CASE("gui: a facility series that lost its last rows is refused") {
  Driver gui;
  const QString folder = gui.result_of("run", ten_hours);
  const std::string series = gui.read("run/facility.csv");
  std::ignore = gui.write("run/facility.csv", series.substr(0, series.rfind('\n', series.size() - 2) + 1));
  gui.open({folder}, "facility");
  CHECK_SAYS(gui.label("message"), "facility.csv: does not cover the run's 10 h");
}

TEST_CASE("gui: a change past a factor of ten is given as that factor") {
  Driver gui;
  gui.open({gui.result_of("a", ten_hours), gui.result_of("b", ten_hours, "--set jobs.0.duration=30min")});
  CHECK(gui.row("comparison", "Time") == "Time|10 h|30 min ×1/20|");
  gui.act("baseline");
  CHECK(gui.row("comparison", "Time") == "Time|30 min|10 h ×20|");
}

TEST_CASE("gui: a view is exported as PNG, SVG and CSV, with the report and the result folder") {
  Driver gui;
  gui.open({gui.write("a.yaml", ten_hours),
            gui.write("b.yaml", core::replace_all(core::replace_all(ten_hours, "10 h", "5 h"), "small", "=quick"))});
  for (const QString kind : {"png", "svg", "csv", "html", "result"})
    gui.act("export " + kind, {Driver::choosing(qt(gui.folder.path("out.")) + kind)});
  gui.settle();
  const QImage image(qt(gui.folder.path("out.png")));
  CHECK(image.width() >= 2 * (gui.window->view().width() - 12));
  const auto* pixels = reinterpret_cast<const QRgb*>(image.constBits());
  CHECK(std::count(pixels, pixels + image.width() * image.height(), theme().design(1).rgb()) > 100);
  CHECK(QSvgRenderer(qt(gui.folder.path("out.svg"))).isValid());
  CHECK_SAYS(gui.read("out.svg"), ">Energy (kWh)</text>");
  CHECK(gui.read("out.csv").starts_with("key,small,'=quick\nduration_s,36000,18000\n"));
  CHECK_SAYS(gui.read("out.html"), "from 10 to 20 hours of ideal");
  CHECK_SAYS(testing::shell("racktwin compare " + gui.folder.path("out.result")).out, "=quick takes 5 h");
}

TEST_CASE("gui: an export replaces a file that the user has confirmed, and no folder but a run's") {
  Driver gui;
  gui.open({gui.result_of("run", ten_hours)});
  const auto confirming = [&](const QString& file) {
    return [file](QDialog& dialog) {
      QTimer::singleShot(
          0, [] { Driver::pressing(QMessageBox::Yes)(*qobject_cast<QDialog*>(QApplication::activeModalWidget())); });
      Driver::choosing(file)(dialog);
    };
  };
  for (const std::string kind : {"png", "html"}) {
    const QString file = gui.write("mine." + kind, "mine");
    QFile::setPermissions(file, QFile::ReadOwner | QFile::WriteOwner);
    gui.act("export " + qt(kind), {confirming(file)});
    gui.settle();
    CHECK(gui.read("mine." + kind).size() > 1000);
    CHECK(!QFile::permissions(file).testFlag(QFile::ReadOther));
  }

  REQUIRE(testing::shell("cd " + gui.folder.path() + " && racktwin sweep run.yaml --out sweep").status == 0);
  const auto refusal_of = [&](const char* name) {
    return testing::complaint(
        [&] { store_result(*gui.window->workspace().selected()->result, qt(gui.folder.path(name))); });
  };
  CHECK_SAYS(refusal_of("sweep"), "holds a sweep");
  CHECK_SAYS(refusal_of("run"), "is an input");
  for (int time = 0; time < 2; ++time) CHECK(refusal_of("copy").empty());
}

TEST_CASE("gui: dropped files open, and the next session remembers them and the layout") {
  const Folder home;
  const QString scenario = qt(home.write("small.yaml", ten_hours));
  {
    Driver gui(qt(home.path("settings")));
    QMimeData files;
    files.setUrls({QUrl::fromLocalFile(scenario)});
    QDragEnterEvent enter({600, 400}, Qt::CopyAction, &files, Qt::LeftButton, {});
    QDropEvent drop({600, 400}, Qt::CopyAction, &files, Qt::LeftButton, {});
    for (QEvent* event : std::initializer_list<QEvent*>{&enter, &drop})
      QApplication::sendEvent(gui.window.get(), event);
    gui.settle();
    CHECK_SAYS(gui.label("title"), "small takes 10 h");
    CHECK(!gui.the<QWidget>("yaml").isVisible());
    gui.act("edit");
    const int light = qGray(gui.window->grab().toImage().pixel(100, 500));
    gui.act("theme");
    gui.settle();
    CHECK(light - qGray(gui.window->grab().toImage().pixel(100, 500)) > 150);
    gui.act("quit");
  }
  Driver gui(qt(home.path("settings")));
  CHECK(gui.the<QWidget>("yaml").isVisible());
  auto& recent = gui.the<QMenu>("recent");
  recent.aboutToShow();
  REQUIRE(recent.actions().front()->text() == scenario);
  recent.actions().front()->trigger();
  gui.settle();
  CHECK_SAYS(gui.label("title"), "small takes 10 h");
}

TEST_CASE("gui: the program takes a screenshot without a display, and refuses bad usage") {
  const Folder folder;
  const std::string program = "env -u DISPLAY -u WAYLAND_DISPLAY -u QT_QPA_PLATFORM racktwin-gui ";
  const std::string shot = " --screenshot " + folder.path("shot.png");
  CHECK(testing::shell(program + folder.write("a.yaml", two_stages) + " --view timeline --theme dark" + shot).status ==
        0);
  const QImage image(qt(folder.path("shot.png")));
  CHECK(image.size() == QSize(1280, 800));
  CHECK(qGray(image.pixel(100, 500)) < 60);
  REQUIRE(QImage(8, 8, QImage::Format_Mono).save(qt(folder.path("photo.png"))));
  for (const auto& [arguments, message] : {std::pair<std::string, std::string>{"--view pie", "choose one of compare"},
                                           {"", "no display"},
                                           {"--screenshot " + folder.path("a.yaml"), "would be lost"},
                                           {"--screenshot " + folder.path("photo.png"), "would be lost"},
                                           {folder.path() + shot, "has no summary.json"}}) {
    const auto outcome = testing::shell(program + arguments);
    CHECK(outcome.status == 2);
    CHECK_SAYS(outcome.err, message);
  }
}

}  // namespace
}  // namespace racktwin::gui
