#include <QFileInfo>
#include <QRegularExpression>

#include "gui/data/designs/draft.hpp"
#include "gui/data/designs/studies.hpp"
#include "gui/data/scenarios/yaml_edit.hpp"
#include "gui/data/wording.hpp"
#include "sim/scenario/sizing.hpp"

namespace racktwin::gui {
namespace {

/// The plain figures of what `inspect` printed.
QString understood(const core::Json& found) {
  constexpr int most_figures = 6;
  QStringList figures;
  for (const auto& [key, value] : found.items()) {
    if (!value.is_number() || figures.size() == most_figures) continue;
    const QString words = qt(key).remove(QRegularExpression("_[sw]$")).replace('_', ' ');
    figures.push_back(words + " " + spoken(qt(key), value));
  }
  return figures.join(", ");
}

}  // namespace

void Studies::open_site_file(const QString& file, const SiteFile& kind) {
  workspace_.runner.start(
      {{"inspect", kind.kind, file, "--json"}, "Reading " + QFileInfo(file).fileName()},
      [this, file, kind](const Outcome& outcome) {
        if (outcome.was_cancelled) return;
        if (!outcome.has_result())
          return workspace_.complain("It looks like " + kind.noun + ", but: " + outcome.errors);
        const QString text = QFileInfo(file).fileName() + " is " + kind.noun + ": " +
                             understood(core::Json::parse(outcome.output.toStdString())) + ".";
        workspace_.notified({Notice::Kind::note, text, kind.kind == "telemetry" ? "Reconcile" : "Use it",
                             [this, file, kind] { workspace_.attempt([&] { use_site_file(file, kind); }); }});
      });
}

/// In the selected design, or else in a new one.
void Studies::use_site_file(const QString& file, const SiteFile& kind) {
  const Design* design = workspace_.selected();
  if (kind.kind == "telemetry") {
    if (design == nullptr)
      throw core::ValueError("telemetry is set beside a design; open or start that of its cluster first");
    return reconcile(*design, {file});
  }

  std::string text =
      design != nullptr ? design->text.toStdString() : "version: 1\nname: my site\ncluster: {node: dgx-h100}\n";
  const QString key = kind.kind == "kineto" ? "jobs.0.trace" : kind.key;
  if (key == "fabric.import") {
    for (const char* size : sim::size_keys) text = set_in_yaml(text, std::string("cluster.").append(size), "");
  }
  if (kind.kind == "requests") text = set_in_yaml(text, "jobs.0.requests", "");
  if (key.startsWith("jobs.") &&
      (kind.kind == "kineto" || node_at(core::parse_document(text, ""), "jobs.0") == nullptr))
    text =
        set_in_yaml(text, "jobs", kind.kind == "requests" ? "[{kind: serving, model: llama3-8b}]" : "[{name: mine}]");

  const QString used = with_text_at(qt(text), key.toStdString(), file);
  design != nullptr ? workspace_.set_text(design->id, used) : void(workspace_.add_text(used, ""));
}

void Studies::ask(const Design& design, const QString& command, const QStringList& options, const QString& title,
                  const std::function<void(core::Json)>& answered) {
  const Draft draft = draft_of(design);
  const Command whole{QStringList{command} + draft.arguments + options + QStringList{"--json"},
                      title + " " + design.name, draft.file};
  workspace_.runner.start(whole, [this, answered, draft, name = design.name](const Outcome& outcome) {
    if (outcome.was_cancelled) return;
    if (!outcome.has_result() || outcome.output.isEmpty())
      return workspace_.complain(QString(outcome.errors).replace(draft.path, name));
    answered(core::Json::parse(outcome.output.toStdString()));
    changed();
  });
}

void Studies::reconcile(const Design& design, const QStringList& files, const QString& meter, const QString& profile) {
  QStringList options = files;
  if (!meter.isEmpty()) options << "--meter" << meter;
  if (!profile.isEmpty())
    options << "--fit"
            << "--overwrite"
            << "--out" << profile;

  wants_view("reconcile");
  ask(design, "reconcile", options, "Reconciling",
      [this, id = design.id, text = design.text, files, meter, profile](core::Json json) {
        reconciled_ = std::make_shared<Answer>(Answer{std::move(json), id, text, files, meter});
        if (!profile.isEmpty()) offer_profile(id, profile);
      });
}

Design Studies::reconciled_design() const {
  const Design* design = workspace_.find(reconciled_->design);
  if (design == nullptr) throw core::ValueError("the design that was reconciled has been closed; open it again");
  return *design;
}

void Studies::find_frontier(const Design& design) {
  ask(design, "layout", {}, "Searching the workers of", [this, id = design.id, text = design.text](core::Json json) {
    frontier_ = std::make_shared<Answer>(Answer{std::move(json), id, text});
  });
}

}  // namespace racktwin::gui
