#pragma once

#include <QDir>
#include <QString>
#include <QStringList>
#include <QWidget>

#include "gui/data/designs/studies.hpp"
#include "gui/views/view.hpp"

namespace racktwin::gui {

/// Returns the button of QMessageBox that was pressed: Save, Discard or Cancel.
[[nodiscard]] int ask_to_save(const QString& subject, QWidget* window);

/// What the menus do that needs a question answered first. Faults are thrown.
class Commands {
 public:
  Commands(QWidget* window, Workspace& workspace, Studies& studies)
      : window_(window), workspace_(workspace), studies_(studies) {}

  [[nodiscard]] QStringList choose_files(const QString& title, const QString& filter) const;
  [[nodiscard]] QString choose_folder() const;
  [[nodiscard]] QString choose_target(const QString& title, const QString& name, const QString& suffix) const;

  /// Returns the file, or nothing if the user declined to name one.
  QString save(int id, bool asks_for_name);
  /// Offers to save the design's changes. False if the user wants to keep it open.
  [[nodiscard]] bool may_discard(int id);

  void export_view(View& view, const QString& suffix);
  void export_report(bool of_the_sweep);
  void export_result();

  void start_study(bool is_plan);
  void fit();
  void reconcile();
  void fit_gaps();
  /// These change the selected design, or the last a copy of it.
  void add_job(bool serves);
  void add_pool();
  void add_storage();
  void remove_item(const QString& list, int index);
  void find_best_layout();
  void show_command(const View& view);

  Signal<const QString&> wrote;
  Signal<const QString&> added;  // To the list with this key.

 private:
  /// To a list of the selected design. The item is made from its number.
  void append(const std::string& key, const std::function<core::Node(qsizetype)>& numbered);
  [[nodiscard]] QString command_line(const View& view) const;

  QWidget* window_;
  Workspace& workspace_;
  Studies& studies_;
  mutable QString last_folder_ = QDir::currentPath();
};

}  // namespace racktwin::gui
