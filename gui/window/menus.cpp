#include <QAction>
#include <QApplication>
#include <QKeySequence>
#include <QMenu>
#include <QMenuBar>
#include <QMessageBox>
#include <QString>
#include <algorithm>
#include <vector>

#include "gui/data/designs/examples.hpp"
#include "gui/editor/editor_panel.hpp"
#include "gui/widgets/theme.hpp"
#include "gui/window/main_window.hpp"
#include "gui/window/starting_forms.hpp"

namespace racktwin::gui {

/// A spec without a name is a separator.
void MainWindow::add_actions(QMenu* menu, const std::vector<ActionSpec>& specs) {
  for (const ActionSpec& spec : specs) {
    if (spec.name.isEmpty()) {
      menu->addSeparator();
      continue;
    }
    auto* made = new QAction(spec.text, this);
    made->setObjectName(spec.name);
    made->setShortcut(spec.keys);
    made->setIconText(QString(spec.text).remove("…"));
    made->setIconVisibleInMenu(false);
    made->setToolTip(made->iconText() +
                     (spec.keys.isEmpty() ? "" : " (" + spec.keys.toString(QKeySequence::NativeText) + ")"));
    connect(made, &QAction::triggered, this, [this, act = spec.act] {
      editor_->form().commit_typing();
      workspace_.attempt(act);
    });
    menu->addAction(made);
    actions_.emplace_back(made, spec);
  }
}

bool MainWindow::has_whole_design() const {
  return workspace_.selected() != nullptr && !workspace_.selected()->is_being_read;
}

void MainWindow::make_file_menu() {
  const auto has_design = [this] { return has_whole_design(); };
  const auto has_content = [this] { return view().has_content(); };
  const auto shows_sweep = [this] {
    const bool is_of_money = view().objectName() == "money" && studies_.sweep() && studies_.sweep()->purchase;
    return is_of_money || (view().objectName() == "sweep" && studies_.sweep());
  };
  const auto save = [this](bool asks_for_name) {
    if (const QString file = commands_.save(workspace_.selected()->id, asks_for_name); !file.isEmpty()) remember(file);
  };
  QMenu* menu = menuBar()->addMenu("&File");
  add_actions(menu,
              {{"new", "New…", QKeySequence::New,
                [this] {
                  if (ask_for_design(workspace_, this)) turn_to_designs();
                }},
               {"open",
                "Open…",
                QKeySequence::Open,
                [this] {
                  open(commands_.choose_files("Open",
                                              "Projects, scenarios, results and a site's files (*.racktwin *.conf *.om "
                                              "*.gz *.epw *.swf *.yaml *.yml *.json *.csv *.log *.txt *.out)"));
                },
                {},
                "open"},
               {"open folder",
                "Open folder…",
                {"Ctrl+Shift+O"},
                [this] {
                  if (const QString folder = commands_.choose_folder(); !folder.isEmpty()) open({folder});
                }},
               {"examples", "Open the examples", {}, [this] { open_examples(workspace_); }},
               {"example operations", "Open an example with a queue", {}, [this] {
                  open_example(workspace_, "shared-cluster");
                  show_view("operations");
                }}});
  QMenu* recent = menu->addMenu("Open recent");
  recent->setObjectName("recent");
  connect(recent, &QMenu::aboutToShow, this, [this, recent] {
    recent->clear();
    for (const QString& path : settings_.value("recent").toStringList())
      recent->addAction(QString(path).replace("&", "&&"), this, [this, path] { open({path}); });
    if (recent->isEmpty()) recent->addAction("Nothing yet")->setEnabled(false);
  });
  add_actions(menu, {{},
                     {"save", "Save", QKeySequence::Save, [save] { save(false); }, has_design},
                     {"save as", "Save as…", {"Ctrl+Shift+S"}, [save] { save(true); }, has_design},
                     {}});
  add_project_actions(menu);
  export_menu_ = menu->addMenu("Export");
  export_menu_->menuAction()->setIconVisibleInMenu(false);
  add_actions(
      export_menu_,
      {{"export png", "View as PNG…", {"Ctrl+Shift+P"}, [this] { commands_.export_view(view(), "png"); }, has_content},
       {"export svg", "View as SVG…", {}, [this] { commands_.export_view(view(), "svg"); }, has_content},
       {"export csv", "View's figures as CSV…", {}, [this] { commands_.export_view(view(), "csv"); }, has_content},
       {},
       {"export html",
        "HTML report…",
        {"Ctrl+Shift+H"},
        [this, shows_sweep] { commands_.export_report(shows_sweep()); },
        [this, shows_sweep] { return shows_sweep() || !workspace_.compared().empty(); }},
       {"export result",
        "Result folder…",
        {},
        [this] { commands_.export_result(); },
        [this] { return !workspace_.selection().empty(); }}});
  add_actions(menu, {{}, {"quit", "Quit", {"Ctrl+Q"}, [this] { close(); }}});
}

void MainWindow::add_project_actions(QMenu* menu) {
  const auto has_work = [this] {
    return !workspace_.designs().empty() || studies_.sweep() || !project_.path().isEmpty();
  };
  const auto save = [this](bool asks_for_name) {
    if (project_.save(asks_for_name)) remember(project_.path());
  };
  add_actions(menu, {{"save project", "Save the project", {"Ctrl+Alt+S"}, [save] { save(false); }, has_work},
                     {"save project as", "Save the project as…", {}, [save] { save(true); }, has_work},
                     {"close project", "Close everything", {}, [this] { project_.close(); }, has_work},
                     {}});
}

void MainWindow::make_design_menu() {
  const auto has_design = [this] { return has_whole_design(); };
  const auto step = [this](int by) {
    const auto& designs = workspace_.designs();
    const auto place = std::ranges::find(designs, workspace_.selected()->id, &Design::id) - designs.begin();
    workspace_.select(designs[(place + by + designs.size()) % designs.size()].id);
  };
  add_actions(
      menuBar()->addMenu("&Design"),
      {{"edit",
        "Edit",
        {"Ctrl+E"},
        [this] { editor_dock_->setVisible(!editor_dock_->isVisible()); },
        has_design,
        "edit"},
       {"duplicate",
        "Duplicate",
        {"Ctrl+D"},
        [this] {
          workspace_.duplicate(workspace_.selected()->id);
          show_editor();
        },
        has_design,
        "copy"},
       {"baseline",
        "Make the baseline",
        {"Ctrl+B"},
        [this] { workspace_.set_baseline(workspace_.selected()->id); },
        has_design},
       {},
       {"add training", "Add a training job", {}, [this] { commands_.add_job(false); }, has_design},
       {"add serving", "Add a serving job", {}, [this] { commands_.add_job(true); }, has_design},
       {"add pool", "Add a pool", {}, [this] { commands_.add_pool(); }, has_design},
       {"add storage", "Add storage", {}, [this] { commands_.add_storage(); }, has_design},
       {"best layout", "Find the best layout, in a copy", {}, [this] { commands_.find_best_layout(); }, has_design},
       {},
       {"undo", "Undo", QKeySequence::Undo, [this] { editor_->yaml().undo(); },
        [this] { return editor_->yaml().document()->isUndoAvailable(); }},
       {"redo",
        "Redo",
        {"Ctrl+Shift+Z"},
        [this] { editor_->yaml().redo(); },
        [this] { return editor_->yaml().document()->isRedoAvailable(); }},
       {},
       {"next", "Next design", {"Alt+Down"}, [step] { step(1); }, has_design},
       {"previous", "Previous design", {"Alt+Up"}, [step] { step(-1); }, has_design},
       {},
       {"close",
        "Close the design",
        {"Ctrl+W"},
        [this] {
          if (const int id = workspace_.selected()->id; commands_.may_discard(id)) workspace_.close(id);
        },
        has_design,
        "remove"}});
}

void MainWindow::make_run_menu() {
  const auto has_design = [this] { return has_whole_design(); };
  const auto study = [this](bool is_plan) {
    show_view("sweep");
    commands_.start_study(is_plan);
  };
  add_actions(menuBar()->addMenu("&Run"),
              {{"run", "Run", {"F5"}, [this] { workspace_.run(workspace_.selected()->id); }, has_design, "run"},
               {"run stale", "Run all that are stale", {"Shift+F5"}, [this] { workspace_.run_stale(); }, has_design},
               {"cancel",
                "Cancel",
                {"Ctrl+."},
                [this] { workspace_.runner.cancel_all(); },
                [this] { return !workspace_.runner.progress().title.isEmpty(); },
                "stop"},
               {"run on edit",
                "Run after each edit",
                {},
                [this] { workspace_.set_runs_on_edit(action("run on edit")->isChecked()); }},
               {},
               {"sweep", "New sweep…", {"Ctrl+Shift+W"}, [study] { study(false); }, has_design},
               {"plan", "New plan…", {}, [study] { study(true); }, has_design},
               {"purchase",
                "New purchase…",
                {},
                [this] { ask_for_purchase(studies_, Design(*workspace_.selected()), this); },
                has_design},
               {"next study",
                "Next study",
                {},
                [this] { studies_.choose_next(); },
                [this] { return studies_.sweeps().size() > 1; }},
               {"close study",
                "Close the study",
                {},
                [this] { studies_.close_shown(); },
                [this] { return studies_.sweep() != nullptr; }},
               {},
               {"reconcile", "Reconcile with telemetry…", {}, [this] { commands_.reconcile(); }, has_design},
               {"fit gaps",
                "Fit the twin to that telemetry…",
                {},
                [this] { commands_.fit_gaps(); },
                [this] { return studies_.reconciled() != nullptr; }},
               {"example sweep",
                "Run an example sweep",
                {},
                [this] {
                  show_view("sweep");
                  studies_.start_example();
                }},
               {"fit",
                "Fit to measurements…",
                {},
                [this] {
                  show_view("calibration");
                  commands_.fit();
                },
                has_design},
               {},
               {"command",
                "Command line…",
                {"Ctrl+L"},
                [this] { commands_.show_command(view()); },
                [this, has_design] { return has_design() || (view().objectName() == "sweep" && studies_.sweep()); },
                "terminal"}});
  action("run on edit")->setCheckable(true);
  action("run on edit")->setChecked(true);
}

void MainWindow::make_view_menu() {
  QMenu* menu = menuBar()->addMenu("&View");
  for (int number = 1; const QString& name : view_names())
    add_actions(menu, {{"view " + name,
                        name.left(1).toUpper() + name.mid(1),
                        {number++ <= 10 ? QString("Ctrl+%1").arg((number - 1) % 10) : "Ctrl+R"},
                        [this, name] { show_view(name); }}});
  add_actions(menu, {{},
                     {"design list",
                      "Show or hide the designs",
                      {"F9"},
                      [this] { designs_dock_->setVisible(!designs_dock_->isVisible()); }},
                     {"hide editor", "Hide the editor", {}, [this] { editor_dock_->hide(); }, {}, "close"},
                     {"theme",
                      "Light or dark",
                      {"Ctrl+T"},
                      [this] {
                        apply_theme(!theme().is_dark);
                        settings_.setValue("theme", theme().is_dark ? "dark" : "light");
                      },
                      {},
                      "theme"}});
  add_actions(menuBar()->addMenu("&Help"),
              {{"about", "About, and keys", {"F1"}, [this] {
                  QString keys;
                  for (const auto& [made, spec] : actions_) {
                    if (!spec.keys.isEmpty())
                      keys += "<tr><td>" + made->iconText() + "&emsp;</td><td>" +
                              spec.keys.toString(QKeySequence::NativeText) + "</td></tr>";
                  }
                  QMessageBox::about(
                      this, "racktwin",
                      "<h3>racktwin " + QApplication::applicationVersion() +
                          "</h3><p>A digital twin and capacity planner for GPU clusters.</p><table>" + keys +
                          "<tr><td>In a chart: zoom, pan, show all&emsp;</td><td>+ −, arrows, 0</td></tr></table>");
                }}});
}

}  // namespace racktwin::gui
