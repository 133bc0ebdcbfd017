#pragma once

#include <QSettings>

#include "gui/data/designs/project.hpp"
#include "gui/window/commands.hpp"

namespace racktwin::gui {

/// The project that the window works on. Without a file of its own, it is kept among the settings. Faults are thrown.
class ProjectFile {
 public:
  ProjectFile(QWidget* window, Workspace& workspace, Studies& studies, Commands& commands, QSettings& settings)
      : window_(window), workspace_(workspace), studies_(studies), commands_(commands), settings_(settings) {}

  /// Empty if it has no file.
  [[nodiscard]] const QString& path() const { return path_; }

  /// In place of what is open. False if the user wants to keep that.
  bool open(const QString& file);
  /// False if the user declined to name a file.
  bool save(bool asks_for_name);
  /// These offer to save what would be lost, and are false if the user wants to keep it open.
  bool close();
  [[nodiscard]] bool quit();

  /// What was open at the last `quit`. False if there was nothing.
  bool reopen();

 private:
  [[nodiscard]] bool may_close(bool comes_back);
  [[nodiscard]] bool is_saved_or_given_up(const QString& subject);
  [[nodiscard]] Project as_open(const QString& file) const;

  QWidget* window_;
  Workspace& workspace_;
  Studies& studies_;
  Commands& commands_;
  QSettings& settings_;
  bool has_reopened_unnamed_ = false;
  QString path_;
  core::Json saved_;
};

}  // namespace racktwin::gui
