#pragma once

#include <QSettings>

#include "gui/data/designs/project.hpp"
#include "gui/window/commands.hpp"

namespace racktwin::gui {

/// The project that the window works on. Without a file of its own, it is kept among the settings. Faults are thrown.
class ProjectFile {
 public:
  ProjectFile(QWidget* window, Workspace& workspace, Studies& studies, Commands& commands)
      : window_(window), workspace_(workspace), studies_(studies), commands_(commands) {}

  /// Empty if it has no file.
  [[nodiscard]] const QString& path() const { return path_; }

  /// In place of what is open. False if the user wants to keep that.
  bool open(const QString& file);
  /// False if the user declined to name a file.
  bool save(bool asks_for_name);
  /// Offers to save what would be lost. False if the user wants to keep it open.
  [[nodiscard]] bool may_close();
  bool close();

  void remember(QSettings& settings) const;
  /// False if there was nothing.
  bool reopen(const QSettings& settings);

 private:
  [[nodiscard]] bool is_saved_or_given_up(const QString& subject);
  [[nodiscard]] Project as_open(const QString& file) const;

  QWidget* window_;
  Workspace& workspace_;
  Studies& studies_;
  Commands& commands_;
  QString path_;
  core::Json saved_;
};

}  // namespace racktwin::gui
