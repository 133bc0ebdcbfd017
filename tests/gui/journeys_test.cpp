#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

#include "core/text.hpp"
#include "driver.hpp"

namespace racktwin::gui {
namespace {

using DialogAnswer = std::function<void(QDialog&)>;

/// Sets fields by their labels, and presses the dialog's button.
DialogAnswer filling(const std::map<QString, QString>& fields) {
  return [fields](QDialog& dialog) {
    if (auto* work = dialog.findChild<QComboBox*>("Work"); work != nullptr && fields.contains("Work"))
      work->setCurrentText(fields.at("Work"));
    for (const auto& [label, text] : fields) {
      if (auto* line = dialog.findChild<QLineEdit*>(label)) line->setText(text);
      if (auto* combo = dialog.findChild<QComboBox*>(label)) combo->setCurrentText(text);
    }
    dialog.accept();
  };
}

void press_button(Driver& gui, const QString& text) {
  const auto buttons = gui.window->findChildren<QPushButton*>();
  const auto found =
      std::find_if(buttons.rbegin(), buttons.rend(), [&](const QPushButton* button) { return button->text() == text; });
  REQUIRE(found != buttons.rend());
  (*found)->click();
  gui.settle();
}

TEST_CASE("gui: from nothing to three compared designs and a report") {
  Driver gui;
  for (const auto& [node, site] : {std::pair{"dgx-h100", "Virginia"}, {"hgx-b200", "Finland"}, {"hgx-h200", "Texas"}})
    gui.act("new",
            {filling({{"Model", "gpt3-1.3b"}, {"How much", "100B"}, {"Node", node}, {"Size", "8"}, {"Site", site}})});
  gui.settle();
  CHECK(gui.row("comparison", "facility.weather") == "facility.weather|ashburn|helsinki|dallas|");
  CHECK_SAYS(gui.row("comparison", "First job, likely"), " to ");
  CHECK_SAYS(gui.drawn(), "|8 GPUs of hgx-b200|");
  gui.act("export html", {Driver::choosing(qt(gui.folder.path("report.html")))});
  gui.settle();
  CHECK_SAYS(gui.read("report.html"), "3 designs compared");

  gui.act("new", {[](QDialog& dialog) {
            filling({{"Size", "many"}})(dialog);
            CHECK_SAYS(dialog.findChild<QLabel*>("form note")->text().toStdString(), "cluster.gpus");
            CHECK(dialog.findChild<QLineEdit*>("Size")->text() == "many");
            dialog.reject();
          }});
}

TEST_CASE("gui: from a site's files to a reconciled twin") {
  Driver gui;
  gui.open({gui.write("topology.conf", "SwitchName=s1 Nodes=gpu[1-3]\n")});
  CHECK_SAYS(gui.notices(), "topology.conf is Slurm's topology: switches 1, hosts 3");
  press_button(gui, "Use it");
  gui.open({gui.write("jobs.csv", "id,submit,duration,gpus\n1,0,7200,16\n")});
  press_button(gui, "Use it");
  CHECK(gui.window->workspace().selection().front().result->figure("cluster.utilization") == near(2.0 / 3));

  gui.open({gui.write("meter.csv", "time_s,nodes_kw\n0,20\n1800,20\n3600,20\n5400,20\n")});
  press_button(gui, "Reconcile");
  CHECK_SAYS(gui.row("measures", "nodes power"), "nodes power|4|20 kW|");
  gui.act("fit gaps", {Driver::choosing(qt(gui.folder.path("site.profile.yaml")))});
  gui.settle();
  CHECK_SAYS(gui.drawn(), "The twin is off by 0.");
  CHECK_SAYS(gui.row("measures", "nodes power"), "|20 kW|20 kW|");

  gui.open({gui.write("unnamed.csv", "time_s,kw\n0,20\n1800,20\n3600,20\n")});
  press_button(gui, "Reconcile");
  gui.choose("meter", "the site");
  CHECK_SAYS(gui.row("measures", "site power"), "site power|3|20 kW|");
}

TEST_CASE("gui: from a demand to a purchase") {
  Driver gui;
  gui.act("new", {filling({{"Model", "gpt3-1.3b"}, {"How much", "1T"}, {"Node", "dgx-h100"}, {"Size", "8"}})});
  gui.act("purchase", {filling({{"train: runs a year", "2"},
                                {"Budget", "5M USD"},
                                {"Results go to", qt(gui.folder.path("buy.plan"))}})});
  gui.settle();
  CHECK(gui.window->view().objectName() == "money");
  CHECK_SAYS(gui.drawn(), "Buy 8 GPUs of dgx-h100, for $");
  CHECK_SAYS(gui.row("bill", "nodes"), "nodes (dgx-h100)|1|$296k|");
  CHECK_SAYS(gui.row("cash flow", "purchases"), "purchases|$");
}

TEST_CASE("gui: operations has tables of tenants and waits") {
  Driver gui;
  const QString log =
      gui.write("jobs.csv", "id,submit,duration,gpus,account\nearly,0,7200,8,red\nlate,3600,3600,8,blue\n");
  gui.open({gui.write("queue.yaml", "cluster: {nodes: 1}\nscheduler: {job_log: " + log.toStdString() + "}\n")},
           "operations");
  gui.choose("show as", "tables");
  CHECK(gui.row("tenants", "red").starts_with("red|1|16|"));
  CHECK_SAYS(gui.row("waiting jobs", "late"), "|8|60 min|60 min|60 min|");
}

TEST_CASE("gui: a plan's form counts its combinations and writes its limits") {
  Driver gui;
  gui.open({gui.write("site.yaml", "cluster: {nodes: 1}\njobs: [{gpus: 8, duration: 10 h}]\n")});
  gui.act("plan", {[](QDialog& dialog) {
            dialog.findChild<QLineEdit*>("values 1")->setText("1..4");
            CHECK_SAYS(dialog.findChild<QLabel*>("study note")->text().toStdString(), "4 combinations.");
            filling({{"deadline", "9 h"}})(dialog);
          }});
  gui.settle();
  CHECK_SAYS(gui.row("sweep table", "4"), "deadline 10 h is past 9 h");
}

TEST_CASE("gui: serving shows latencies and the frontier") {
  Driver gui;
  gui.act("new", {filling({{"Work", "Serve a model"}, {"Model", "llama3-8b"}, {"How much", "2/s"}, {"Size", "8"}})});
  gui.act("view serving");
  gui.settle();
  CHECK_SAYS(gui.drawn(), "|First token (ms)|");
  press_button(gui, "Find the frontier");
  CHECK_SAYS(gui.drawn(), "|Tokens a second for each user|");
}

}  // namespace

}  // namespace racktwin::gui
