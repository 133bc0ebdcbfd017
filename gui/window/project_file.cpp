#include "gui/window/project_file.hpp"

#include <QDir>
#include <QFileInfo>
#include <QMessageBox>
#include <algorithm>
#include <deque>
#include <tuple>

#include "core/files/file.hpp"
#include "core/settings/catalog.hpp"
#include "gui/data/wording.hpp"

namespace racktwin::gui {
namespace {

bool is_only_here(const Design& design) {
  const bool is_example = design.origin.startsWith(qt(core::catalog::data_folder()));
  return design.path.isEmpty() && !design.is_stored_result() && !is_example;
}

}  // namespace

Project ProjectFile::as_open(const QString& file) const {
  return Project::of(workspace_, studies_, QFileInfo(file).absolutePath(), Project::Changes::kept);
}

bool ProjectFile::open(const QString& file) {
  const QString path = QFileInfo(file).absoluteFilePath();
  const auto read = [&] { return Project::parse(core::read_text(path.toStdString()), path); };
  std::ignore = read();  // Before anything is closed, which may save this very file.
  if (!close()) return false;

  const Project project = read();
  project.open(workspace_, studies_);
  path_ = path;
  saved_ = project.content;
  workspace_.changed();
  return true;
}

bool ProjectFile::save(bool asks_for_name) {
  const QString file =
      path_.isEmpty() || asks_for_name ? commands_.choose_target("Save the project", "project", project_suffix) : path_;
  if (file.isEmpty()) return false;

  const Project project = as_open(file);
  core::write_file(file.toStdString(), core::to_text(project.content));
  path_ = QFileInfo(file).absoluteFilePath();
  saved_ = project.content;
  commands_.wrote(path_);
  workspace_.changed();
  return true;
}

bool ProjectFile::may_close(bool comes_back) {
  if (path_.isEmpty() && !comes_back && std::ranges::any_of(workspace_.designs(), is_only_here))
    return is_saved_or_given_up("what is open, as a project");
  if (path_.isEmpty())
    return std::ranges::all_of(std::deque(workspace_.designs()),
                               [&](const Design& design) { return commands_.may_discard(design.id); });
  return as_open(path_).content == saved_ ||
         is_saved_or_given_up("the changes to the project " + QFileInfo(path_).completeBaseName());
}

bool ProjectFile::is_saved_or_given_up(const QString& subject) {
  const int answer = ask_to_save(subject, window_);
  return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save(false));
}

bool ProjectFile::close() {
  if (!may_close(false)) return false;

  path_.clear();
  studies_.close_all();
  while (!workspace_.designs().empty()) workspace_.close(workspace_.designs().back().id);
  return true;
}

/// A window that was started on other files must not displace designs that are only in the settings.
bool ProjectFile::quit() {
  const bool may_replace = has_reopened_unnamed_ || !settings_.value("unnamed_is_only_copy").toBool();
  if (!may_close(may_replace)) return false;

  settings_.setValue("project", path_);
  if (!may_replace) return true;
  const Project unnamed = Project::of(workspace_, studies_, QDir::rootPath(), Project::Changes::left_out);
  settings_.setValue("unnamed_project", path_.isEmpty() ? qt(core::to_text(unnamed.content, -1)) : QString());
  settings_.setValue("unnamed_is_only_copy",
                     path_.isEmpty() && std::ranges::any_of(workspace_.designs(), is_only_here));
  return true;
}

bool ProjectFile::reopen() {
  if (const QString file = settings_.value("project").toString(); QFileInfo::exists(file)) return open(file);

  has_reopened_unnamed_ = true;
  const QString text = settings_.value("unnamed_project").toString();
  if (text.isEmpty()) return false;
  Project unnamed = Project::parse(text.toStdString(), settings_.fileName());
  unnamed.folder = QDir::rootPath();
  unnamed.open(workspace_, studies_);
  return !unnamed.is_empty();
}

}  // namespace racktwin::gui
