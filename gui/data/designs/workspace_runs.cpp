#include <QDir>
#include <QStringList>
#include <memory>
#include <tuple>
#include <vector>

#include "gui/data/designs/draft.hpp"
#include "gui/data/designs/workspace.hpp"

namespace racktwin::gui {
namespace {

QString summary_of(const std::vector<Problem>& problems) {
  QStringList lines;
  for (const Problem& problem : problems) {
    if (problem.is_error)
      lines.push_back((problem.line > 0 ? QString("line %1: ").arg(problem.line) : "") + problem.text);
  }
  return lines.isEmpty() ? "racktwin gave no reason" : lines.join('\n');
}

}  // namespace

void Workspace::check_soon(int id) {
  edited_.insert(id);
  pause_.start();
}

void Workspace::check(int id) {
  Design* design = change(id);
  Draft draft;
  if (design == nullptr || !attempt([&] { draft = draft_of(*design); })) return;
  runner.cancel(design->check);
  design->named_files = files_named_in(design->text, design->origin);
  design->check = runner.start(
      {QStringList{"check"} + draft.arguments, "", draft.file},
      [this, id, path = draft.path, text = design->text](const Outcome& outcome) {
        Design* checked = change(id);
        if (checked == nullptr || checked->text != text || outcome.was_cancelled) return;
        checked->problems = parse_problems(outcome.errors, path);
        if (outcome.status == 0) rename(*checked, checked->own_name());
        // A run under way is of an earlier text.
        if (outcome.status == 0 && runs_on_edit_ && (!checked->result || checked->is_stale() || checked->run != 0))
          run(id);
        settle();
      });
}

void Workspace::run(int id) {
  Design* design = change(id);
  Draft draft;
  if (design == nullptr || !attempt([&] { draft = draft_of(*design); })) return settle();
  runner.cancel(design->run);
  const auto folder = std::make_shared<QTemporaryDir>(QDir::tempPath() + "/racktwin-XXXXXX");
  if (!folder->isValid()) return complain("Cannot make a temporary folder: " + folder->errorString());
  const auto ticket = std::make_shared<Runner::Ticket>();
  const Command command{
      QStringList{"run", "--progress"} + draft.arguments + QStringList{"--out", folder->filePath("result")},
      "Running " + design->name, draft.file};
  design->failure.clear();
  design->named_files = files_named_in(design->text, design->origin);
  design->run = *ticket = runner.start(command, [this, id, ticket, folder, path = draft.path, text = design->text,
                                                 files = design->named_files](const Outcome& outcome) {
    Design* ran = change(id);
    if (ran == nullptr || ran->run != *ticket) return;
    const auto problems = parse_problems(outcome.errors, path);
    if (ran->text == text && !outcome.was_cancelled) ran->problems = problems;
    if (outcome.has_result()) return finish_run(id, text, files, folder);
    ran->run = 0;
    ran->failure = outcome.was_cancelled ? "Cancelled" : summary_of(problems);
    if (!outcome.was_cancelled) complain(ran->name + " did not run: " + ran->failure);
    changed();
  });
  settle();
}

void Workspace::finish_run(int id, const QString& text, const FileStamps& files,
                           const std::shared_ptr<QTemporaryDir>& folder) {
  const auto end = [this, id, text, files, ticket = find(id)->run](const std::shared_ptr<const Result>& result,
                                                                   const QString& fault) {
    Design* design = change(id);
    if (design == nullptr || design->run != ticket) return;
    design->run = 0;
    design->failure = fault;
    if (result) std::tie(design->result, design->result_text, design->result_files) = std::tie(result, text, files);
    if (!result) complain(fault);
    changed();
  };
  runner.load<Result>(
      this,
      [folder] {
        Result result = read_result(folder->filePath("result"));
        result.scratch = folder;
        return result;
      },
      [end](const std::shared_ptr<const Result>& result) { end(result, ""); },
      [end](const QString& fault) { end(nullptr, fault); });
}

void Workspace::run_stale() {
  for (const Design& design : designs_) {
    if (design.run == 0 && !design.is_being_read && (!design.result || design.is_stale())) run(design.id);
  }
}

}  // namespace racktwin::gui
