#include <QFileInfo>
#include <QSet>
#include <QStringList>
#include <algorithm>
#include <memory>
#include <utility>

#include "core/error.hpp"
#include "gui/data/designs/workspace.hpp"
#include "gui/data/wording.hpp"

namespace racktwin::gui {

int Workspace::open_scenario(const QString& file) {
  const QString path = QFileInfo(file).absoluteFilePath();
  if (const auto open = std::ranges::find(designs_, path, &Design::path); open != designs_.end()) {
    select(open->id);
    return selected_;
  }
  const auto [text, has_crlf] = read_scenario(path);
  const int id = add({.path = path, .origin = path, .text = text, .has_crlf = has_crlf}).id;
  run(id);
  return id;
}

int Workspace::open_result(const QString& folder) {
  const QString origin = folder + "/scenario.yaml";
  // Its place in the list is taken now, so that folders keep the order in which they were named.
  auto open = std::ranges::find_if(designs_, [&](const Design& each) {
    return each.origin == origin && each.result && each.result->folder == folder && !each.is_modified();
  });
  const bool is_new = open == designs_.end();
  const int id = selected_ = is_new ? add({.origin = origin, .is_being_read = true}).id : open->id;
  if (is_new) rename(*change(id), QFileInfo(folder).fileName());
  runner.load<Result>(
      this, [folder] { return read_result(folder); },
      [this, id](const std::shared_ptr<const Result>& result) {
        Design* design = change(id);
        if (design == nullptr) return;
        design->result = result;
        design->is_being_read = false;
        if (!design->is_modified()) design->text = result->scenario_text;
        design->saved_text = design->result_text = result->scenario_text;
        design->named_files = design->result_files = files_named_in(design->text, design->origin);
        rename(*design, qt(result->design.name).simplified());
        settle();
      },
      [this, id, is_new](const QString& fault) {
        if (is_new) close(id);
        complain(fault);
      });
  settle();
  return id;
}

void Workspace::save(int id, const QString& file) {
  Design& design = *change(id);
  const QString path = QFileInfo(file).absoluteFilePath();
  write_scenario(path, {design.text, design.has_crlf});
  design.path = design.origin = path;
  design.saved_text = design.text;
  rename(design, design.own_name());
  // In another folder, its relative paths mean other files.
  follow_files();
}

void Workspace::follow_own_file(Design& design) {
  ScenarioText on_disk;
  try {
    on_disk = read_scenario(design.path);
  } catch (const core::InputError&) {
    design.saved_text.clear();  // The only copy is now the one here, so it counts as unsaved.
    return;
  }
  design.has_crlf = on_disk.has_crlf;
  if (on_disk.text == design.saved_text) return;
  const bool has_own_changes = design.is_modified() && design.text != on_disk.text;
  design.saved_text = on_disk.text;
  const auto reload = [this, id = design.id] {
    if (const Design* open = find(id)) set_text(id, QString(open->saved_text));
  };
  if (!has_own_changes) return reload();
  notified({Notice::Kind::note, design.path + " has changed on disk, and you have unsaved changes.", "Reload", reload});
}

void Workspace::follow_files() {
  for (Design& design : designs_) {
    if (!design.path.isEmpty()) follow_own_file(design);
    const FileStamps named = files_named_in(design.text, design.origin);
    if (std::exchange(design.named_files, named) != named) check_soon(design.id);
  }
  settle();
}

void Workspace::watch_files() {
  QSet<QString> wanted;
  // A file that was gone for a moment comes back only as a change to its folder.
  const auto want = [&](const QString& file) { wanted << file << QFileInfo(file).absolutePath(); };
  for (const Design& design : designs_) {
    if (!design.path.isEmpty()) want(design.path);
    for (const FileStamps* stamps : {&design.named_files, &design.result_files}) {
      for (const auto& [file, stamp] : *stamps) want(file);
    }
  }
  for (const QString& watched : watcher_.files() + watcher_.directories()) {
    if (!wanted.remove(watched)) watcher_.removePath(watched);
  }
  for (const QString& path : wanted) {
    if (QFileInfo::exists(path)) watcher_.addPath(path);
  }
}

}  // namespace racktwin::gui
