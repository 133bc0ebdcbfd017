#include "gui/data/workspace.hpp"

#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QStringList>
#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "core/catalog.hpp"
#include "core/file.hpp"
#include "gui/data/wording.hpp"
#include "gui/data/yaml_edit.hpp"

namespace racktwin::gui {
namespace {

/// Returns the text with plain line ends, and whether it had Windows' ones.
std::pair<QString, bool> read_scenario_text(const QString& file) {
  const std::string bytes = core::read_text(file.toStdString(), 4 * mebibyte);
  QString text = qt(bytes);
  if (text.toStdString() != bytes) throw core::InputError({file.toStdString()}, "is not UTF-8 text; save it as UTF-8");
  const bool has_crlf = text.contains("\r\n");
  return {text.replace("\r\n", "\n"), has_crlf};
}

QString own_name(const Design& design) {
  const QString name = written_name(design.text).simplified();
  return !name.isEmpty() ? name : design.origin.isEmpty() ? "untitled" : QFileInfo(design.origin).completeBaseName();
}

Shown shown(const Design& design) { return {design.id, design.name, design.colour, design.result, design.is_stale()}; }

QString summary_of(const std::vector<Problem>& problems) {
  QStringList lines;
  for (const Problem& problem : problems) {
    if (problem.is_error)
      lines.push_back((problem.line > 0 ? QString("line %1: ").arg(problem.line) : "") + problem.text);
  }
  return lines.isEmpty() ? "racktwin gave no reason" : lines.join('\n');
}

}  // namespace

Workspace::Workspace() {
  for (QTimer* timer : {&pause_, &settling_}) timer->setSingleShot(true);
  pause_.setInterval(300);
  settling_.setInterval(100);
  connect(&pause_, &QTimer::timeout, this, [this] {
    for (const int id : std::exchange(edited_, {})) check(id);
  });
  connect(&settling_, &QTimer::timeout, this, [this] { follow_files(); });
  connect(&watcher_, &QFileSystemWatcher::fileChanged, this, [this] { settling_.start(); });
  // A file that was gone for a moment comes back only as a change to its folder.
  connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] { settling_.start(); });
}

const Design* Workspace::find(int id) const {
  const auto found = std::ranges::find(designs_, id, &Design::id);
  return found == designs_.end() ? nullptr : &*found;
}

Design* Workspace::change(int id) { return const_cast<Design*>(find(id)); }

bool Workspace::attempt(const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const std::exception& error) {
    complain(error.what());
    return false;
  }
}

void Workspace::rename(Design& design, const QString& wanted) {
  const auto is_taken = [&](const Design& other) { return other.id != design.id && other.name == design.name; };
  design.name = wanted;
  for (int number = 2; std::ranges::any_of(designs_, is_taken); ++number)
    design.name = wanted + QString(" (%1)").arg(number);
}

void Workspace::take_free_colour(Design& design) {
  std::array<int, most_compared> uses{};
  for (const Design& other : designs_) {
    if (other.id != design.id) uses.at(other.colour) += other.is_compared ? 1000 : 1;
  }
  if (design.colour < 0 || uses.at(design.colour) >= 1000)
    design.colour = static_cast<int>(std::ranges::min_element(uses) - uses.begin());
}

Design& Workspace::add(Design design) {
  design.id = selected_ = ++last_id_;
  design.colour = -1;
  design.is_compared = std::ranges::count(designs_, true, &Design::is_compared) < most_compared;
  design.saved_text = design.text;
  rename(design, own_name(design));
  take_free_colour(design);
  if (!design.is_compared)
    notified(
        {Notice::Kind::note, "Eight designs are being compared. Untick one to make room for " + design.name + "."});
  return designs_.emplace_back(std::move(design));
}

/// Restores what must always hold, and tells the listeners.
void Workspace::settle() {
  if (find(baseline_) == nullptr || !find(baseline_)->is_compared) {
    const auto first = std::ranges::find(designs_, true, &Design::is_compared);
    baseline_ = first == designs_.end() ? 0 : first->id;
  }
  for (const Design& design : designs_) {
    for (const QString& path : {design.path, QFileInfo(design.path).absolutePath()}) {
      if (!design.path.isEmpty() && !(watcher_.files() + watcher_.directories()).contains(path) &&
          QFileInfo::exists(path))
        watcher_.addPath(path);
    }
  }
  changed();
}

int Workspace::open_scenario(const QString& file) {
  const QString path = QFileInfo(file).absoluteFilePath();
  if (const auto open = std::ranges::find(designs_, path, &Design::path); open != designs_.end()) {
    select(open->id);
    return selected_;
  }
  const auto [text, has_crlf] = read_scenario_text(path);
  const int id = add({.path = path, .origin = path, .text = text, .has_crlf = has_crlf}).id;
  run(id);
  return id;
}

void Workspace::open_result(const QString& folder) {
  const QString origin = folder + "/scenario.yaml";
  // Its place in the list is taken now, so that folders keep the order in which they were named.
  auto open = std::ranges::find_if(designs_, [&](const Design& each) {
    return each.origin == origin && each.result && each.result->folder == folder && !each.is_modified();
  });
  const bool is_new = open == designs_.end();
  const int id = selected_ = is_new ? add({.origin = origin}).id : open->id;
  if (is_new) rename(*change(id), QFileInfo(folder).fileName());
  runner.load<Result>(
      this, [folder] { return read_result(folder); },
      [this, id](const std::shared_ptr<const Result>& result) {
        Design* design = change(id);
        if (design == nullptr) return;
        design->result = result;
        design->text = design->saved_text = design->result_text = result->scenario_text;
        rename(*design, qt(result->design.name).simplified());
        settle();
      },
      [this, id, is_new](const QString& fault) {
        if (is_new) close(id);
        complain(fault);
      });
  settle();
}

int Workspace::add_text(const QString& text, const QString& origin) {
  const int id = add({.origin = origin, .text = text}).id;
  run(id);
  return id;
}

void Workspace::open_example(const QString& name) {
  const QString file = qt(core::catalog::data_folder()) + "/" + name + ".yaml";
  add_text(read_scenario_text(file).first, file);
}

void Workspace::open_examples() {
  const QString file = qt(core::catalog::data_folder()) + "/llama3-70b.yaml";
  const std::string base =
      set_in_yaml(read_scenario_text(file).first.toStdString(), "facility.grid.price", "time-of-use");
  const std::vector<std::vector<std::pair<std::string, std::string>>> variants{
      {{"name", "h100"}},
      {{"name", "h100-nordic"},
       {"cluster.power_cap", "500 W"},
       {"facility.weather", "lulea"},
       {"facility.grid.carbon", "europe-north2"}},
      {{"name", "h100-desert"},
       {"fabric.oversubscription", "3:1"},
       {"fabric.technology", "roce"},
       {"facility.cooling", "air-chiller"},
       {"facility.weather", "phoenix"},
       {"facility.grid.carbon", "us-west4"}},
      {{"name", "b200"}, {"cluster.node", "dgx-b200"}}};
  const int first = last_id_ + 1;
  for (const auto& changes : variants) {
    std::string text = base;
    for (const auto& [key, value] : changes) text = set_in_yaml(text, key, value);
    add_text(qt(text), file);
  }
  select(first);
}

int Workspace::duplicate(int id) {
  const Design& source = *find(id);
  QString name = source.name + " copy";
  for (int number = 2; std::ranges::count(designs_, name, &Design::name) > 0; ++number)
    name = source.name + QString(" copy %1").arg(number);
  Design copy{.origin = source.origin,
              .text = qt(set_in_yaml(source.text.toStdString(), "name", name.toStdString())),
              .has_crlf = source.has_crlf};
  const int made = add(std::move(copy)).id;
  run(made);
  return made;
}

void Workspace::close(int id) {
  const auto found = std::ranges::find(designs_, id, &Design::id);
  if (found == designs_.end()) return;
  runner.cancel(found->run);
  const auto next = designs_.erase(found);
  if (selected_ == id) selected_ = next != designs_.end() ? next->id : designs_.empty() ? 0 : designs_.back().id;
  settle();
}

void Workspace::save(int id, const QString& file) {
  Design& design = *change(id);
  const QString path = QFileInfo(file).absoluteFilePath();
  const QFile::Permissions permissions = QFile::permissions(path);
  core::write_file(path.toStdString(),
                   (design.has_crlf ? QString(design.text).replace("\n", "\r\n") : design.text).toStdString());
  if (permissions != 0) QFile::setPermissions(path, permissions);
  // In another folder, its relative paths mean other files.
  if (QFileInfo(path).absolutePath() != QFileInfo(design.origin).absolutePath()) {
    edited_.insert(id);
    pause_.start();
  }
  design.path = design.origin = path;
  design.saved_text = design.text;
  rename(design, own_name(design));
  settle();
}

void Workspace::set_text(int id, const QString& text) {
  Design* design = change(id);
  if (design == nullptr || design->text == text) return;
  design->text = text;
  design->failure.clear();
  edited_.insert(id);
  pause_.start();
  changed();
}

void Workspace::check(int id) {
  Design* design = change(id);
  Draft draft;
  if (design == nullptr || !attempt([&] { draft = draft_of(*design); })) return;
  runner.cancel(design->check);
  design->check = runner.start(
      {QStringList{"check"} + draft.arguments, "", draft.file},
      [this, id, path = draft.path, text = design->text](const Outcome& outcome) {
        Design* checked = change(id);
        if (checked == nullptr || checked->text != text || outcome.was_cancelled) return;
        checked->problems = parse_problems(outcome.errors, path);
        if (outcome.status == 0) rename(*checked, own_name(*checked));
        // A run under way is of an earlier text.
        if (outcome.status == 0 && runs_on_edit_ && (!checked->result || checked->is_stale() || checked->run != 0))
          run(id);
        changed();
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
  const Command command{QStringList{"run"} + draft.arguments + QStringList{"--out", folder->filePath("result")},
                        "Running " + design->name, draft.file};
  design->failure.clear();
  design->run = *ticket =
      runner.start(command, [this, id, ticket, folder, path = draft.path, text = design->text](const Outcome& outcome) {
        Design* ran = change(id);
        if (ran == nullptr || ran->run != *ticket) return;
        const auto problems = parse_problems(outcome.errors, path);
        if (ran->text == text && !outcome.was_cancelled) ran->problems = problems;
        if (outcome.has_result()) return finish_run(id, text, folder);
        ran->run = 0;
        ran->failure = outcome.was_cancelled ? "Cancelled" : summary_of(problems);
        if (!outcome.was_cancelled) complain(ran->name + " did not run: " + ran->failure);
        changed();
      });
  settle();
}

void Workspace::finish_run(int id, const QString& text, const std::shared_ptr<QTemporaryDir>& folder) {
  const auto end = [this, id, text, ticket = find(id)->run](const std::shared_ptr<const Result>& result,
                                                            const QString& fault) {
    Design* design = change(id);
    if (design == nullptr || design->run != ticket) return;
    design->run = 0;
    design->failure = fault;
    if (result) std::tie(design->result, design->result_text) = std::tie(result, text);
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
    if (design.run == 0 && (!design.result || design.is_stale())) run(design.id);
  }
}

void Workspace::follow_files() {
  for (Design& design : designs_) {
    if (design.path.isEmpty()) continue;
    QString on_disk;
    try {
      std::tie(on_disk, design.has_crlf) = read_scenario_text(design.path);
    } catch (const core::InputError&) {
      design.saved_text.clear();  // The only copy is now the one here, so it counts as unsaved.
      continue;
    }
    if (on_disk == design.saved_text) continue;
    const bool has_own_changes = design.is_modified() && design.text != on_disk;
    design.saved_text = on_disk;
    const auto reload = [this, id = design.id] {
      if (const Design* open = find(id)) set_text(id, QString(open->saved_text));
    };
    if (!has_own_changes) reload();
    if (has_own_changes)
      notified(
          {Notice::Kind::note, design.path + " has changed on disk, and you have unsaved changes.", "Reload", reload});
  }
  settle();
}

void Workspace::select(int id) {
  if (std::exchange(selected_, id) != id) changed();
}

void Workspace::set_baseline(int id) {
  set_compared(id, true);
  if (find(id)->is_compared) baseline_ = id;
  settle();
}

void Workspace::set_compared(int id, bool is_compared) {
  Design& design = *change(id);
  if (is_compared && !design.is_compared && std::ranges::count(designs_, true, &Design::is_compared) == most_compared)
    return notified({Notice::Kind::note, "Eight designs are being compared. Untick one first."});
  design.is_compared = is_compared;
  if (is_compared) take_free_colour(design);
  settle();
}

std::vector<Shown> Workspace::compared() const {
  std::vector<Shown> all;
  for (const Design& design : designs_) {
    if (design.is_compared && design.result)
      all.insert(design.id == baseline_ ? all.begin() : all.end(), shown(design));
  }
  return all;
}

std::vector<Shown> Workspace::selection() const {
  return selected() != nullptr && selected()->result ? std::vector{shown(*selected())} : std::vector<Shown>{};
}

}  // namespace racktwin::gui
