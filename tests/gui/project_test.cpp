// What is open together: several studies, a project's file, and what comes back at the next start.
#include <fmt/core.h>

#include <QAbstractItemView>
#include <QPushButton>
#include <filesystem>
#include <string>

#include "core/files/file.hpp"
#include "driver.hpp"

namespace racktwin::gui {
namespace {

QString sweep_of(const Driver& gui, const std::string& name, const std::string& sizes) {
  const std::string scenario = gui.folder.write("base.yaml", ten_hours);
  REQUIRE(testing::shell(
              fmt::format("racktwin sweep {} --vary cluster.nodes={} --out {}", scenario, sizes, gui.folder.path(name)))
              .status == 0);
  return qt(gui.folder.path(name));
}

std::string open_designs(const Driver& gui) {
  QString names;
  for (const Design& design : gui.window->workspace().designs())
    names +=
        design.name + (design.id == gui.window->workspace().baseline() ? "*" : "") + (design.is_compared ? "|" : "-|");
  return names.toStdString();
}

TEST_CASE("gui: several studies are open, and each keeps the designs that were taken from it") {
  Driver gui;
  gui.open({sweep_of(gui, "few", "1,2"), sweep_of(gui, "many", "3,4,5")});
  CHECK_SAYS(gui.label("title"), "of 3 designs");
  const auto add_first_row = [&] {
    auto& table = gui.the<QAbstractItemView>("sweep table");
    table.activated(table.model()->index(0, 0));
    gui.settle();
  };
  add_first_row();

  gui.choose("study", "few");
  CHECK_SAYS(gui.label("title"), "of 2 designs");
  add_first_row();
  gui.act("next study");
  add_first_row();
  CHECK(open_designs(gui) == "nodes=3*|nodes=1|");

  gui.act("close study");
  CHECK_SAYS(gui.label("subtitle"), "few");
  gui.act("close study");
  CHECK(gui.label("message title") == "No sweep is open");
}

TEST_CASE("gui: a project keeps files, results, unsaved text and studies, also when its folder is moved") {
  const Folder home;
  const std::string moved = home.path("moved");
  {
    Driver gui;
    gui.open({gui.write("small.yaml", ten_hours), gui.result_of("stored", "name: stored\ncluster: {nodes: 1}\n"),
              sweep_of(gui, "sizes", "1,2")});
    Workspace& workspace = gui.window->workspace();
    workspace.set_text(1, qt(core::replace_all(ten_hours, "10 h", "20 h")));
    workspace.set_baseline(workspace.add_text("name: fresh\ncluster: {nodes: 3}\n", ""));
    workspace.set_compared(2, false);
    gui.settle();
    gui.act("save project", {Driver::choosing(qt(gui.folder.path("work.racktwin")))});
    gui.act("quit");
    std::filesystem::copy(gui.folder.path(""), moved, std::filesystem::copy_options::recursive);
  }

  {
    Driver gui(qt(home.path("settings")));
    gui.open({qt(moved + "/work.racktwin")}, "sweep");
    CHECK(gui.notices().empty());
    CHECK(open_designs(gui) == "small|stored-|fresh*|");
    CHECK(gui.window->workspace().designs().front().result->figure("duration_s") == near(20 * 3600));
    CHECK(core::read_text(moved + "/small.yaml") == ten_hours);
    CHECK_SAYS(gui.label("title"), "of 2 designs");

    gui.act("close");
    gui.act("quit", {Driver::pressing(QMessageBox::Save)});
  }

  Driver gui(qt(home.path("settings")));
  CHECK(gui.window->reopen());
  gui.settle();
  CHECK(open_designs(gui) == "small*|stored-|");
}

TEST_CASE("gui: without a project, a design that is in no file comes back at the next start") {
  const Folder home;
  {
    Driver gui(qt(home.path("settings")));
    gui.window->workspace().add_text(qt(ten_hours), "");
    gui.act("quit");
  }
  {
    Driver of_other_files(qt(home.path("settings")));
    of_other_files.window->workspace().add_text("name: other\n", "");
    of_other_files.act("quit", {Driver::pressing(QMessageBox::Discard)});
  }

  Driver gui(qt(home.path("settings")));
  CHECK(gui.window->reopen());
  gui.settle();
  CHECK(gui.yaml() == ten_hours);

  gui.act("close project", {Driver::pressing(QMessageBox::Cancel)});
  CHECK(open_designs(gui) == "small*|");
  gui.act("close project", {Driver::pressing(QMessageBox::Discard)});
  CHECK(open_designs(gui).empty());
}

TEST_CASE("gui: a damaged project closes nothing, and one whose file is gone keeps its changes") {
  Driver gui;
  gui.open({gui.write("small.yaml", ten_hours)});
  for (const auto& [text, said] :
       {std::pair{"{", "is not valid JSON"},
        {"[]", "is not a project"},
        {R"({"project_version": 2})", "a later racktwin"},
        {R"({"project_version": 1, "baseline": 0, "studies": [], "designs": [{"compared": true, "file": 3}]})",
         "is not a project"}}) {
    gui.open({gui.write("bad.racktwin", text)});
    CHECK_SAYS(gui.notices(), said);
    CHECK(open_designs(gui) == "small*|");
  }

  gui.open({gui.write("old.racktwin", R"({"project_version": 1, "baseline": 0, "studies": [], "designs": [
      {"compared": true, "file": "gone.yaml"}, {"compared": true, "file": "lost.yaml", "text": "name: kept"}]})")});
  CHECK_SAYS(gui.notices(), "gone.yaml");
  CHECK(open_designs(gui) == "kept*|");
}

TEST_CASE("gui: pools, storage and jobs are added, changed and removed in the form") {
  Driver gui;
  gui.open({gui.write("small.yaml", ten_hours)});
  const auto figure = [&](const char* key) {
    gui.settle();
    return gui.window->workspace().selected()->result->figure(key);
  };

  gui.act("add pool");
  gui.type("pools.0.cluster.node", "dgx-h100");
  gui.type("pools.0.cluster.gpus", "24");
  CHECK(figure("pools.1.cluster.nodes") == 3);

  gui.act("add storage");
  gui.type("storage.0", "ceph");
  CHECK_SAYS(gui.yaml(), "{name: storage-1, preset: ceph}");
  gui.type("storage.0.units", "5");
  gui.type("storage.0.read", "10 GB/s");
  CHECK(figure("storage.0.read_bytes_per_s") == near(50e9));

  gui.act("add training");
  gui.type("jobs.0.pool", "pool-1");
  CHECK_SAYS(gui.yaml(), "pool: pool-1}");
  gui.act("browse scheduler.job_log", {Driver::choosing(gui.write("jobs.csv", "id,submit,duration,gpus\n1,0,60,1\n"))});
  CHECK_SAYS(gui.yaml(), "/jobs.csv");
  gui.type("scheduler.job_log", "");

  for (const QString list : {"jobs", "pools", "storage"}) gui.the<QPushButton>("remove from " + list).click();
  CHECK(gui.yaml() == ten_hours + "scheduler: {}\n");
}

TEST_CASE("gui: a job is not added over those of the file that a design extends") {
  Driver gui;
  std::ignore = gui.write("base.yaml", ten_hours);
  gui.open({gui.write("own.yaml", "extends: base.yaml\n")});
  gui.act("add training");
  gui.settle();
  CHECK_SAYS(gui.notices(), "takes its jobs from the file that it extends");
  CHECK(gui.yaml() == "extends: base.yaml\n");
}

}  // namespace
}  // namespace racktwin::gui
