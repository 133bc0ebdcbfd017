#include "gui/data/designs/studies.hpp"

#include <QByteArray>
#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QIODevice>
#include <QRegularExpression>
#include <memory>
#include <optional>
#include <string>

#include "gui/data/designs/draft.hpp"
#include "gui/data/designs/examples.hpp"
#include "gui/data/scenarios/yaml_edit.hpp"

namespace racktwin::gui {
namespace {

QByteArray start_of(const QString& path) {
  QFile file(path);
  return QFileInfo(path).isFile() && file.open(QIODevice::ReadOnly) ? file.read(1 << 16) : QByteArray();
}

QString about(const QString& errors, const Draft& draft, const Design& design) {
  return QString(errors).replace(draft.path, design.name);
}

}  // namespace

QStringList StudyRequest::options() const {
  QStringList options;
  for (const QString& values : is_plan ? QStringList() : varied) options << "--vary" << values;
  return options << "--out" << QFileInfo(folder).absoluteFilePath();
}

Design StudyRequest::applied_to(Design design) const {
  if (!is_plan) return design;
  const core::Node block = core::parse_document(goals.toStdString(), "goals");
  if (block.kind != core::Node::Kind::map) throw core::ValueError("a plan needs goals; write them as keys and values");
  design.text = qt(set_in_yaml(design.text.toStdString(), "plan", flow_text(block)));
  return design;
}

std::optional<Studies::Opened> Studies::open(const QString& given) {
  const QString path = QDir::cleanPath(QFileInfo(given).absoluteFilePath());
  const QFileInfo file(path);
  const QByteArray start = start_of(path);
  std::optional<Opened> opened;
  workspace_.attempt([&] {
    const bool is_own = file.suffix().toLower() == "csv" && QFileInfo::exists(file.absolutePath() + "/space.json");
    const bool is_profile = start.startsWith("profile_version:") || start.contains("\nprofile_version:");
    const bool is_summary = file.fileName() == "plan.json" || file.fileName() == "summary.json";
    const bool is_scenario = file.suffix().contains(QRegularExpression("^ya?ml$")) && !start.contains("- topology:");
    const auto kind = is_own || is_profile || is_summary || is_scenario || start.contains("busbw")
                          ? std::nullopt
                          : site_file_in(start);
    if (kind) {
      open_site_file(path, *kind);
      opened = Opened::site_file;
    } else if (QFileInfo::exists(path + "/results.csv") || QFileInfo::exists(path + "/plan.json") ||
               (file.isFile() && file.suffix().toLower() == "csv")) {
      open_sweep(file.isDir() ? path + "/results.csv" : path);
      opened = Opened::sweep;
    } else if (file.fileName() == "plan.json") {
      open_sweep(file.absolutePath() + "/results.csv");
      opened = Opened::sweep;
    } else if (file.isDir() || file.fileName() == "summary.json") {
      workspace_.open_result(file.isDir() ? path : file.absolutePath());
      opened = Opened::design;
    } else if (is_profile) {
      show(read_profile(path));
      opened = Opened::calibration;
    } else if (start.contains("busbw") && !file.suffix().contains(QRegularExpression("^(ya?ml|json)$"))) {
      open_log(path);
      opened = Opened::calibration;
    } else {
      workspace_.open_scenario(path);
      opened = Opened::design;
    }
  });
  return opened;
}

void Studies::start(const Design& design, const StudyRequest& request) {
  const Draft draft = draft_of(request.applied_to(design));
  const Command command{QStringList{request.command(), "--progress"} + draft.arguments + request.options(),
                        (request.is_plan ? "Planning " : "Sweeping ") + design.name, draft.file};
  workspace_.runner.start(command, [this, design, request, draft](const Outcome& outcome) {
    const QString results = QFileInfo(request.folder).absoluteFilePath() + "/results.csv";
    if (outcome.was_cancelled) {
      const auto resume = [this, design, request] { workspace_.attempt([&] { start(design, request); }); };
      return workspace_.notified(
          {Notice::Kind::note,
           request.is_plan ? "The plan was cancelled." : "The sweep was cancelled. Its finished runs are kept.",
           request.is_plan ? "Start again" : "Resume", resume});
    }
    // A sweep in which some points failed still has the others.
    if (outcome.has_result() || (outcome.status == 1 && QFileInfo::exists(results))) open_sweep(results);
    if (!outcome.has_result())
      workspace_.complain("The " + request.command() + " failed: " + about(outcome.errors, draft, design));
  });
}

void Studies::start_example() {
  if (!example_folder_) example_folder_.emplace();
  start({.name = "the example", .path = example_file("sweep")}, {.folder = example_folder_->filePath("example")});
}

void Studies::show(Calibration calibration) {
  calibration_ = std::make_shared<const Calibration>(std::move(calibration));
  changed();
}

void Studies::open_log(const QString& file) {
  const Design* design = workspace_.selected();
  if (design == nullptr)
    throw core::ValueError(
        "an nccl-tests log is set beside a design; open the scenario of the cluster that it ran on first");
  const Draft draft = draft_of(*design);
  const QString source = QFileInfo(file).fileName() + " on " + design->name;
  const Command command{QStringList{"collective"} + draft.arguments + QStringList{"--log", file, "--json"},
                        "Predicting " + source, draft.file};
  workspace_.runner.start(command, [this, source, draft, subject = *design](const Outcome& outcome) {
    if (outcome.has_result())
      workspace_.attempt([&] { show(parse_log_comparison(source, outcome.output.toStdString())); });
    if (!outcome.has_result() && !outcome.was_cancelled) workspace_.complain(about(outcome.errors, draft, subject));
  });
}

void Studies::fit(const Design& design, const QStringList& measurements, const QString& profile) {
  const Draft draft = draft_of(design);
  const Command command{QStringList{"calibrate", "fit"} + measurements +
                            QStringList{"--out", profile, "--overwrite", "--scenario"} + draft.arguments,
                        "Fitting " + design.name, draft.file};
  workspace_.runner.start(command, [this, design, draft, profile](const Outcome& outcome) {
    if (outcome.was_cancelled) return;
    if (!outcome.has_result()) return workspace_.complain("The fit failed: " + about(outcome.errors, draft, design));
    if (workspace_.attempt([&] { show(read_profile(profile)); })) offer_profile(design.id, profile);
  });
}

void Studies::offer_profile(int design, const QString& profile) {
  const auto apply = [this, design, profile] {
    workspace_.attempt([&] {
      if (const Design* open = workspace_.find(design))
        workspace_.set_text(design, with_text_at(open->text, "cluster.calibration", profile));
    });
  };
  workspace_.notified({Notice::Kind::note, "Wrote " + profile, "Apply to the design", apply});
}

}  // namespace racktwin::gui
