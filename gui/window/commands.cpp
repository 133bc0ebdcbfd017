#include "gui/window/commands.hpp"

#include <QApplication>
#include <QClipboard>
#include <QDesktopServices>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFileInfo>
#include <QFontDatabase>
#include <QMessageBox>
#include <QObject>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QUrl>
#include <QVBoxLayout>
#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "core/files/file.hpp"
#include "core/settings/settings.hpp"
#include "gui/data/designs/command_line.hpp"
#include "gui/data/scenarios/new_design.hpp"
#include "gui/data/scenarios/yaml_edit.hpp"
#include "gui/data/wording.hpp"
#include "gui/widgets/pieces.hpp"
#include "gui/window/picture.hpp"
#include "gui/window/study_dialog.hpp"

namespace racktwin::gui {
namespace {

/// A list in a design's own text would replace the one that it extends, so that one is a ValueError.
core::Node own_list_in(const Design& design, const std::string& key) {
  core::Node document = core::parse_document(design.text.toStdString(), design.origin.toStdString());
  core::Node list{.kind = core::Node::Kind::list};
  if (document.written_at(key) != nullptr) {
    list.children = core::Reader::items(*document.find(key));
  } else if (core::resolve_extends(document).written_at(key) != nullptr) {
    throw core::ValueError("this design takes its " + key +
                           " from the file that it extends; change them there, or copy the list into the YAML first");
  }
  return list;
}

std::string exported_as(View& view, const QString& suffix) {
  if (suffix == "csv") return view.csv();
  if (suffix == "svg") return view.as_svg().toStdString();
  return png_of(view.as_image());
}

}  // namespace

int ask_to_save(const QString& subject, QWidget* window) {
  QMessageBox box(QMessageBox::NoIcon, "Unsaved changes", "Save " + subject + "?",
                  QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, window);
  box.setTextFormat(Qt::PlainText);
  box.setDefaultButton(QMessageBox::Save);
  return box.exec();
}

QStringList Commands::choose_files(const QString& title, const QString& filter) const {
  QStringList files = QFileDialog::getOpenFileNames(window_, title, last_folder_, filter + ";;All files (*)");
  if (!files.isEmpty()) last_folder_ = QFileInfo(files.front()).absolutePath();
  return files;
}

QString Commands::choose_folder() const {
  return QFileDialog::getExistingDirectory(window_, "Open a result, sweep or plan", last_folder_);
}

QString Commands::choose_target(const QString& title, const QString& name, const QString& suffix) const {
  QFileDialog dialog(window_, title, last_folder_,
                     suffix.isEmpty()   ? ""
                     : suffix == "yaml" ? "Scenarios (*.yaml *.yml)"
                                        : suffix.toUpper() + " (*." + suffix + ")");
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix(suffix);
  dialog.selectFile(file_name_for(name) + (suffix.isEmpty() ? "" : "." + suffix));
  if (dialog.exec() != QDialog::Accepted) return {};
  last_folder_ = QFileInfo(dialog.selectedFiles().front()).absolutePath();
  return dialog.selectedFiles().front();
}

QString Commands::save(int id, bool asks_for_name) {
  const Design design = *workspace_.find(id);
  QString file =
      design.path.isEmpty() || asks_for_name ? choose_target("Save the scenario", design.name, "yaml") : design.path;
  if (file.isEmpty()) return file;
  workspace_.save(id, file);
  wrote(file);
  return file;
}

bool Commands::may_discard(int id) {
  const Design* design = workspace_.find(id);
  if (design == nullptr || !design->is_modified()) return true;
  const int answer = ask_to_save("the changes to " + design->name, window_);
  return answer == QMessageBox::Discard || (answer == QMessageBox::Save && !save(id, false).isEmpty());
}

void Commands::export_view(View& view, const QString& suffix) {
  const QString file = choose_target("Export the view", view.objectName(), suffix);
  if (file.isEmpty()) return;
  if (!view.has_content()) throw core::ValueError("this view has nothing to export");
  core::write_file(file.toStdString(), exported_as(view, suffix));
  wrote(file);
}

void Commands::export_report(bool of_the_sweep) {
  const auto designs = std::make_shared<const std::vector<Shown>>(workspace_.compared());
  QStringList folders;
  for (const Shown& design : *designs) folders.push_back(design.result->folder);
  if (of_the_sweep) folders = QStringList{studies_.sweep()->own_folder()};
  const QString file = choose_target("Export the report", "report", "html");
  if (file.isEmpty()) return;
  // The dialog has asked before it gave the name of a file that exists.
  workspace_.runner.start(
      {QStringList{"report", "--overwrite", "--html", file} + folders, "Writing the report", designs},
      [this, file](const Outcome& outcome) {
        if (outcome.has_result())
          workspace_.notified({Notice::Kind::note, "Wrote " + file, "Open it",
                               [file] { QDesktopServices::openUrl(QUrl::fromLocalFile(file)); }});
        if (!outcome.has_result() && !outcome.was_cancelled)
          workspace_.complain("The report was not written: " + outcome.errors);
      });
}

void Commands::export_result() {
  const Shown design = workspace_.selection().front();
  const QString folder = choose_target("Name a new folder for the result", design.name + ".result", "");
  if (folder.isEmpty()) return;
  workspace_.runner.load<QString>(
      window_,
      [design, folder] {
        store_result(*design.result, folder);
        return QString(folder);
      },
      [this](const std::shared_ptr<const QString>& stored) { wrote(*stored); },
      [this](const QString& fault) { workspace_.complain(fault); });
}

void Commands::start_study(bool is_plan) { StudyDialog(studies_, *workspace_.selected(), is_plan, window_).exec(); }

void Commands::fit() {
  const Design design = *workspace_.selected();
  const QStringList files = choose_files("Measurements of " + design.name, "Logs and tables (*.csv *.log *.txt *.out)");
  const QString profile = files.isEmpty() ? "" : choose_target("Save the profile", design.name + ".profile", "yaml");
  if (!profile.isEmpty()) studies_.fit(design, files, profile);
}

void Commands::reconcile() {
  const Design design = *workspace_.selected();
  const QStringList files =
      choose_files("Telemetry of " + design.name, "Metrics, tables and logs (*.json *.om *.csv *.log *.txt *.out)");
  if (!files.isEmpty()) studies_.reconcile(design, files);
}

void Commands::fit_gaps() {
  const auto answer = studies_.reconciled();
  const Design design = studies_.reconciled_design();
  const QString profile = choose_target("Save the profile", design.name + ".profile", "yaml");
  if (!profile.isEmpty()) studies_.reconcile(design, answer->files, answer->meter, profile);
}

void Commands::append(const std::string& key, const std::function<core::Node(qsizetype)>& numbered) {
  const Design& design = *workspace_.selected();
  const core::Node list = own_list_in(design, key);
  qsizetype number = std::ssize(list.children) + 1;
  const auto is_taken = [&](const core::Node& item) {
    return item.text_of("name") == numbered(number).text_of("name");
  };
  while (std::ranges::any_of(list.children, is_taken)) ++number;

  workspace_.set_text(design.id, qt(with_item(design.text.toStdString(), key, numbered(number))));
  added(qt(key));
}

void Commands::add_job(bool serves) {
  append("jobs", [serves](qsizetype number) {
    const QString text =
        job_text(QString(serves ? "serve-%1" : "train-%1").arg(number),
                 serves ? NewDesign::Work::serving : NewDesign::Work::training, "llama3-8b", serves ? "10/s" : "100B");
    core::Node job = core::parse_value(text.toStdString(), {});
    core::assign(job, "gpus=8");
    return job;
  });
}

void Commands::add_pool() {
  append("pools", [](qsizetype number) {
    return core::parse_value("{name: pool-" + std::to_string(number) + ", cluster: {nodes: 4, node: hgx-b200}}", {});
  });
}

void Commands::add_storage() {
  append("storage", [](qsizetype number) {
    return core::parse_value("{name: storage-" + std::to_string(number) + ", preset: lustre}", {});
  });
}

void Commands::remove_item(const QString& list, int index) {
  const Design& design = *workspace_.selected();
  if (index >= std::ssize(own_list_in(design, list.toStdString()).children)) return;
  workspace_.set_text(design.id, qt(without_item(design.text.toStdString(), list.toStdString(), index)));
}

void Commands::find_best_layout() {
  const Design design = *workspace_.selected();
  std::string text = design.text.toStdString();
  for (int index = 0; const core::Node& job : own_list_in(design, "jobs").children) {
    const std::string key = "jobs." + std::to_string(index++) + ".parallelism";
    if (job.find("model") != nullptr && job.text_of("kind") != "rl") text = set_in_yaml(text, key, "auto");
  }
  workspace_.add_text(with_text_at(qt(text), "name", design.name + ", best layout"), design.origin);
}

QString Commands::command_line(const View& view) const {
  if (view.objectName() == "sweep" && studies_.sweep())
    return shell_line({"racktwin", "report", studies_.sweep()->own_folder(), "--html", "report.html"});
  std::vector<const Design*> designs;
  for (const Shown& shown : workspace_.compared()) designs.push_back(workspace_.find(shown.id));
  if (view.objectName() != "compare" || designs.size() < 2) designs = {workspace_.selected()};
  return commands_to_run(designs);
}

void Commands::show_command(const View& view) {
  const QString command = command_line(view);
  QDialog dialog(window_);
  dialog.setWindowTitle("Command line");
  auto* text = new QPlainTextEdit;
  text->setObjectName("command text");
  text->setPlainText(command);
  text->setReadOnly(true);
  text->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Close);
  buttons->button(QDialogButtonBox::Ok)->setText("Copy");
  QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
  auto* column = new QVBoxLayout(&dialog);
  column->addWidget(plain_label("The same from a shell, with unsaved changes as --set", Tone::plain, 1, true));
  column->addWidget(card_of({text}));
  column->addWidget(buttons);
  dialog.resize(760, 300);
  if (dialog.exec() == QDialog::Accepted) QApplication::clipboard()->setText(command);
}

}  // namespace racktwin::gui
