#pragma once

#include <QAction>
#include <QCloseEvent>
#include <QDockWidget>
#include <QDragEnterEvent>
#include <QDropEvent>
#include <QKeySequence>
#include <QLabel>
#include <QMainWindow>
#include <QMenu>
#include <QProgressBar>
#include <QSettings>
#include <QStackedWidget>
#include <QString>
#include <QStringList>
#include <QTabBar>
#include <QToolButton>
#include <functional>
#include <utility>
#include <vector>

#include "gui/window/commands.hpp"
#include "gui/window/project_file.hpp"

namespace racktwin::gui {

class EditorPanel;

/// The names of the views, in the order of their tabs.
[[nodiscard]] const QStringList& view_names();

class MainWindow : public QMainWindow {
 public:
  /// `settings` holds the layout and the recent files.
  explicit MainWindow(QSettings& settings);
  MainWindow(const MainWindow&) = delete;
  MainWindow& operator=(const MainWindow&) = delete;
  ~MainWindow() override;

  /// Also turns to the view that shows what the last path holds.
  void open(const QStringList& paths);
  /// What was open when the window was last closed. False if none of it is left.
  bool reopen();
  void show_view(const QString& name);
  void show_editor();

  [[nodiscard]] Workspace& workspace() { return workspace_; }
  [[nodiscard]] View& view() const;

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  struct ActionSpec {
    QString name;
    QString text;
    QKeySequence keys;
    std::function<void()> act;
    std::function<bool()> is_possible;  // Always, if there is none.
    QString icon;
  };

  void add_actions(QMenu* menu, const std::vector<ActionSpec>& specs);
  [[nodiscard]] QAction* action(const QString& name) const { return findChild<QAction*>(name); }
  [[nodiscard]] QToolButton* button_for(const QString& name, bool has_text) const;
  [[nodiscard]] bool has_whole_design() const;
  void make_file_menu();
  void add_project_actions(QMenu* menu);
  void make_design_menu();
  void make_run_menu();
  void make_view_menu();
  void make_views();
  void make_toolbar();
  void make_docks();
  void make_status_bar();
  /// From a view that would not show a design that has just been opened.
  void turn_to_designs();
  void restore();
  void remember(const QString& path);
  void update_state();
  void update_icons();

  QSettings& settings_;
  Workspace workspace_;
  Studies studies_{workspace_};
  Commands commands_{this, workspace_, studies_};
  ProjectFile project_{this, workspace_, studies_, commands_, settings_};
  std::vector<std::pair<QAction*, ActionSpec>> actions_;
  QTabBar* tabs_ = new QTabBar;
  QStackedWidget* views_ = new QStackedWidget;
  EditorPanel* editor_ = nullptr;
  QDockWidget* designs_dock_ = new QDockWidget("Designs");
  QDockWidget* editor_dock_ = new QDockWidget("Editor");
  QLabel* editor_title_ = nullptr;
  QLabel* activity_ = nullptr;
  QProgressBar* progress_ = new QProgressBar;
  QToolButton* cancel_ = nullptr;
  QMenu* export_menu_ = nullptr;
};

}  // namespace racktwin::gui
