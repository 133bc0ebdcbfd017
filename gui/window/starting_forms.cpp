#include "gui/window/starting_forms.hpp"

#include <QFileDialog>
#include <QListWidget>
#include <QPushButton>

#include "gui/data/scenarios/new_design.hpp"
#include "gui/data/scenarios/yaml_edit.hpp"
#include "gui/data/wording.hpp"
#include "gui/window/form_dialog.hpp"
#include "gui/window/study_dialog.hpp"
#include "plan/capacity/goals.hpp"
#include "plan/frontier/job_trials.hpp"
#include "plan/layout/auto_layout.hpp"

namespace racktwin::gui {
namespace {

/// An empty field leaves its key out. A key's faults are named by the field's label.
void put_typed(core::Node& section, const std::string& key, const QLineEdit& line) {
  const std::string text = line.text().trimmed().toStdString();
  if (!text.empty()) core::assign(section, key, core::Node::scalar(text, {line.objectName().toStdString()}));
}

QListWidget* node_picker(const QString& own) {
  auto* list = new QListWidget;
  list->setObjectName("Nodes to try");
  list->addItems(catalog_names("nodes"));
  list->setFixedHeight(8 * list->fontMetrics().height());
  for (int row = 0; row < list->count(); ++row) {
    list->item(row)->setCheckState(list->item(row)->text() == own ? Qt::Checked : Qt::Unchecked);
    if (list->item(row)->text() == own) list->setCurrentRow(row);
  }
  return list;
}

using TypedKeys = std::vector<std::pair<std::string, QLineEdit*>>;

core::Node add_demands(core::Node document, FormDialog& form, TypedKeys& typed) {
  core::Node demands{.kind = core::Node::Kind::list};
  if (document.written_at("jobs") == nullptr) return demands;
  for (const core::Node& job : core::Reader::items(*document.find("jobs"))) {
    const std::string key = "demand." + std::to_string(demands.children.size()) + ".";
    const std::string name =
        job.find("name") != nullptr ? job.text_of("name") : "job-" + std::to_string(demands.children.size());
    demands.children.emplace_back().put("job", core::Node::scalar(name));
    if (plan::modelled_kind(job) == "serving") {
      typed.emplace_back(key + "first_token", form.add_line(qt(name) + ": first token, p99", "2 s"));
      typed.emplace_back(key + "next_token", form.add_line(qt(name) + ": next token, p99", "50 ms"));
    } else {
      typed.emplace_back(key + "runs_a_year", form.add_line(qt(name) + ": runs a year", "4"));
      typed.emplace_back(key + "deadline", form.add_line(qt(name) + ": deadline", "60 days"));
    }
    typed.emplace_back(key + "growth", form.add_line(qt(name) + ": growth a year", "", "as in 50%"));
  }
  return demands;
}

}  // namespace

bool ask_for_design(Workspace& workspace, QWidget* parent) {
  FormDialog form("New design", "Simulate", parent);
  form.add_heading("What is to be run?");
  QComboBox* work = form.add_choice("Work", {"Train a model", "Serve a model", "Reinforcement learning"});
  QComboBox* model = form.add_choice("Model", catalog_names("models"), "llama3-70b");
  QLineEdit* amount = form.add_line("How much", "");
  form.add_heading("On what?");
  QComboBox* node = form.add_choice("Node", catalog_names("nodes"), "hgx-b200");
  QLineEdit* size = form.add_line("Size", "256");
  QComboBox* unit = form.add_choice("Counted in", {"GPUs", "racks"});
  QComboBox* technology = form.add_choice("Fabric", catalog_names("technologies"), "infiniband");
  form.add_heading("Where?");
  QComboBox* site = form.add_choice("Site", site_names());

  const auto suit_work = [&] {
    amount->setText(std::array{"1T", "50/s", "500"}.at(work->currentIndex()));
    form.say(QString("How much is in %1. The site sets the weather, the grid and the price.")
                 .arg(std::array{"tokens", "requests a second", "rollouts"}.at(work->currentIndex())));
  };
  QObject::connect(work, &QComboBox::currentIndexChanged, &form, suit_work);
  suit_work();

  form.start = [&] {
    const QString text = scenario_text({static_cast<NewDesign::Work>(work->currentIndex()), model->currentText(),
                                        amount->text(), node->currentText(), size->text(), unit->currentIndex() == 1,
                                        technology->currentText(), site->currentIndex()});
    std::ignore = plan::resolve_for_check(core::parse_document(text.toStdString(), "the design"));
    workspace.add_text(text, "");
  };
  return form.exec() == QDialog::Accepted;
}

void ask_for_purchase(Studies& studies, const Design& design, QWidget* parent) {
  const core::Node document =
      core::resolve_extends(core::parse_document(design.text.toStdString(), design.origin.toStdString()));
  FormDialog form("New purchase", "Start", parent);
  TypedKeys typed;
  form.add_heading("The demand");
  const core::Node demands = add_demands(document, form, typed);
  typed.emplace_back("horizon", form.add_line("Horizon", "4 years"));

  form.add_heading("The offers");
  QListWidget* nodes = node_picker(qt(document.nearest("cluster.node").text));
  form.add_row("Nodes to try", nodes);
  QLineEdit* quotes = form.add_line("Quotes", "", "a table of item, price and per");
  typed.emplace_back("quotes", quotes);
  auto* browse = new QPushButton("Choose quotes…");
  browse->setAutoDefault(false);
  form.add_row("", browse);
  QObject::connect(browse, &QPushButton::clicked, &form,
                   [&] { quotes->setText(QFileDialog::getOpenFileName(&form, "Quotes")); });

  form.add_heading("The limits");
  typed.emplace_back("limits.budget", form.add_line("Budget", "", "as in 400M USD"));
  typed.emplace_back("limits.power", form.add_line("Power", "", "as in 20 MW"));
  QLineEdit* folder = form.add_line("Results go to", unused_folder(design, "plan"));
  form.say("The sizes are proposed from the demand.");

  form.start = [&] {
    core::Node block;
    block.put("demand", demands);
    for (const auto& [key, line] : typed) put_typed(block, key, *line);
    core::Node chosen{.kind = core::Node::Kind::list};
    for (int row = 0; row < nodes->count(); ++row) {
      if (nodes->item(row)->checkState() == Qt::Checked)
        chosen.children.push_back(core::Node::scalar(nodes->item(row)->text().toStdString()));
    }
    if (!chosen.children.empty()) core::assign(block, "choices.node", chosen);

    core::Node checked = document;
    checked.put("plan", block);
    plan::take_blocks(checked);
    studies.start(design, {.is_plan = true, .goals = qt(flow_text(block)), .folder = folder->text()});
  };
  form.exec();
}

}  // namespace racktwin::gui
