#include "gui/window/main_window.hpp"

#include <QCheckBox>
#include <QDir>
#include <QFileInfo>
#include <QHBoxLayout>
#include <QListView>
#include <QMenu>
#include <QMimeData>
#include <QSizePolicy>
#include <QStatusBar>
#include <QToolBar>
#include <QUrl>
#include <QVBoxLayout>
#include <QWidget>
#include <algorithm>
#include <deque>

#include "gui/editor/editor_panel.hpp"
#include "gui/views/calibration_view.hpp"
#include "gui/views/compare_view.hpp"
#include "gui/views/fabric_view.hpp"
#include "gui/views/facility_view.hpp"
#include "gui/views/hall_view.hpp"
#include "gui/views/money_view.hpp"
#include "gui/views/operations_view.hpp"
#include "gui/views/reconcile_view.hpp"
#include "gui/views/serving_view.hpp"
#include "gui/views/sweep_view.hpp"
#include "gui/views/timeline_view.hpp"
#include "gui/widgets/icons.hpp"
#include "gui/widgets/pieces.hpp"
#include "gui/widgets/theme.hpp"
#include "gui/window/design_list_view.hpp"
#include "gui/window/notice_bar.hpp"

namespace racktwin::gui {
namespace {

constexpr int most_recent = 10;

QWidget* strip_of(std::initializer_list<QWidget*> widgets) {
  auto* strip = new QWidget;
  strip->setObjectName("panel");
  auto* row = new QHBoxLayout(strip);
  row->setContentsMargins(12, 5, 6, 4);
  row->setSpacing(2);
  row->addStrut(2 * strip->fontMetrics().height());
  for (QWidget* widget : widgets) widget != nullptr ? row->addWidget(widget) : row->addStretch();
  return strip;
}

}  // namespace

const QStringList& view_names() {
  static const QStringList names{"compare",     "fabric", "timeline", "facility", "operations", "sweep",
                                 "calibration", "hall",   "serving",  "money",    "reconcile"};
  return names;
}

MainWindow::MainWindow(QSettings& settings) : settings_(settings) {
  setWindowIcon(program_icon());
  setAcceptDrops(true);
  make_file_menu();
  make_design_menu();
  make_run_menu();
  make_view_menu();
  make_views();
  make_toolbar();
  make_docks();
  make_status_bar();
  restore();
  for (Signal<>* signal : {&workspace_.changed, &workspace_.runner.changed, &studies_.changed})
    signal->listen(this, [this] { update_state(); });
  theme_changed().listen(this, [this] { update_icons(); });
  studies_.wants_view.listen(this, [this](const QString& name) { show_view(name); });
  commands_.wrote.listen(this, [this](const QString& path) { statusBar()->showMessage("Wrote " + path, 8000); });
  commands_.added.listen(this, [this](const QString& list) {
    show_editor();
    editor_->form().show_last_of(list);
  });
  editor_->form().asked_to_remove.listen(this, [this](const QString& list, int index) {
    workspace_.attempt([&] { commands_.remove_item(list, index); });
  });
  update_icons();
  update_state();
}

// The views and the editor refer to the workspace, which as a member would go before them.
MainWindow::~MainWindow() {
  workspace_.changed = {};
  views_->disconnect(this);
  delete editor_;
  delete centralWidget();
  delete designs_dock_;
}

void MainWindow::make_views() {
  for (View* view : std::initializer_list<View*>{
           new CompareView(workspace_), new FabricView(workspace_), new TimelineView(workspace_),
           new FacilityView(workspace_), new OperationsView(workspace_), new SweepView(workspace_, studies_),
           new CalibrationView(workspace_, studies_), new HallView(workspace_), new ServingView(workspace_, studies_),
           new MoneyView(workspace_, studies_), new ReconcileView(workspace_, studies_)}) {
    views_->addWidget(view);
    tabs_->addTab(action("view " + view->objectName())->text());
    tabs_->setTabToolTip(tabs_->count() - 1, action("view " + view->objectName())->toolTip());
    connect(view, &QStackedWidget::currentChanged, this, [this] { update_state(); });
  }
  tabs_->setObjectName("views");
  tabs_->setDrawBase(false);
  tabs_->setFocusPolicy(Qt::NoFocus);
  connect(tabs_, &QTabBar::currentChanged, this, [this](int tab) {
    views_->setCurrentIndex(tab);
    update_state();
  });
  auto* centre = new QWidget;
  auto* column = new QVBoxLayout(centre);
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(0);
  column->addWidget(new NoticeBar(workspace_));
  column->addWidget(views_, 1);
  setCentralWidget(centre);
}

QToolButton* MainWindow::button_for(const QString& name, bool has_text) const {
  auto* button = new QToolButton;
  button->setDefaultAction(action(name));
  button->setIconSize({18, 18});
  button->setFocusPolicy(Qt::TabFocus);
  button->setToolButtonStyle(has_text ? Qt::ToolButtonTextBesideIcon : Qt::ToolButtonIconOnly);
  return button;
}

void MainWindow::make_toolbar() {
  QToolBar* bar = addToolBar("Tools");
  bar->setObjectName("tools");
  bar->setMovable(false);
  bar->layout()->setContentsMargins(0, 0, 0, 0);
  const auto add_gap = [bar](bool grows) {
    auto* gap = new QWidget;
    gap->setMinimumWidth(5);
    gap->setSizePolicy(grows ? QSizePolicy::Expanding : QSizePolicy::Fixed, QSizePolicy::Preferred);
    bar->addWidget(gap);
  };
  add_gap(false);
  bar->setIconSize({18, 18});
  bar->setToolButtonStyle(Qt::ToolButtonIconOnly);
  bar->toggleViewAction()->setVisible(false);
  bar->addActions({action("new"), action("open"), action("run")});
  bar->addSeparator();
  bar->addWidget(tabs_);
  add_gap(true);
  bar->addAction(action("command"));
  bar->addAction(export_menu_->menuAction());
  static_cast<QToolButton*>(bar->widgetForAction(export_menu_->menuAction()))->setPopupMode(QToolButton::InstantPopup);
  bar->addWidget(button_for("theme", false));
  add_gap(false);
}

void MainWindow::make_docks() {
  auto* list = new DesignListView(workspace_);
  for (const char* name : {"edit", "duplicate", "baseline", "run", "save", "close"}) list->addAction(action(name));
  connect(list, &QListView::activated, this, [this] { show_editor(); });
  auto* side = new QWidget;
  auto* column = new QVBoxLayout(side);
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(0);
  column->addWidget(list, 1);
  column->addWidget(
      strip_of({button_for("duplicate", true), button_for("edit", true), nullptr, button_for("close", false)}));
  designs_dock_->setObjectName("designs dock");
  designs_dock_->setTitleBarWidget(strip_of({plain_label("Designs", Tone::plain, 1, true), nullptr}));
  designs_dock_->setWidget(side);
  designs_dock_->setAllowedAreas(Qt::LeftDockWidgetArea | Qt::RightDockWidgetArea);
  editor_ = new EditorPanel(workspace_);
  editor_title_ = plain_label("", Tone::plain, 1, true);
  editor_title_->setMinimumWidth(1);
  auto* runs_on_edit = new QCheckBox("Run after each edit");
  runs_on_edit->setChecked(action("run on edit")->isChecked());
  connect(runs_on_edit, &QCheckBox::clicked, action("run on edit"), &QAction::trigger);
  connect(action("run on edit"), &QAction::toggled, runs_on_edit, &QCheckBox::setChecked);
  editor_dock_->setObjectName("editor dock");
  editor_dock_->setTitleBarWidget(strip_of({editor_title_, nullptr, runs_on_edit, button_for("undo", true),
                                            button_for("save", true), button_for("hide editor", false)}));
  editor_dock_->setWidget(editor_);
  for (QDockWidget* dock : {designs_dock_, editor_dock_})
    dock->setFeatures(QDockWidget::DockWidgetMovable | QDockWidget::DockWidgetClosable);
  setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
  addDockWidget(Qt::LeftDockWidgetArea, designs_dock_);
  addDockWidget(Qt::BottomDockWidgetArea, editor_dock_);
  resizeDocks({designs_dock_}, {16 * fontMetrics().height()}, Qt::Horizontal);
  resizeDocks({editor_dock_}, {23 * fontMetrics().height()}, Qt::Vertical);
  editor_dock_->hide();
}

void MainWindow::make_status_bar() {
  activity_ = plain_label("", Tone::muted);
  activity_->setObjectName("activity");
  cancel_ = button_for("cancel", false);
  cancel_->setIconSize({12, 12});
  progress_->setTextVisible(false);
  progress_->setFixedWidth(160);
  statusBar()->setSizeGripEnabled(false);
  statusBar()->setFixedHeight(fontMetrics().height() + 12);
  statusBar()->setContentsMargins(6, 0, 10, 0);
  for (QWidget* widget : std::initializer_list<QWidget*>{activity_, progress_, cancel_})
    statusBar()->addPermanentWidget(widget);
}

void MainWindow::restore() {
  resize(1280, 800);
  restoreGeometry(settings_.value("geometry").toByteArray());
  restoreState(settings_.value("layout").toByteArray());
  editor_->restoreState(settings_.value("editor").toByteArray());
  if (!settings_.value("run_on_edit", true).toBool()) action("run on edit")->trigger();
}

void MainWindow::remember(const QString& path) {
  QStringList recent = settings_.value("recent").toStringList();
  recent.prepend(QDir::cleanPath(QFileInfo(path).absoluteFilePath()));
  recent.removeDuplicates();
  settings_.setValue("recent", recent.mid(0, most_recent));
}

void MainWindow::open(const QStringList& paths) {
  for (const QString& path : paths) {
    if (QFileInfo(path).suffix().toLower() == project_suffix) {
      workspace_.attempt([&] {
        if (project_.open(path)) remember(path);
      });
      continue;
    }

    const auto opened = studies_.open(path);
    if (!opened || opened == Studies::Opened::site_file) continue;
    remember(path);
    opened == Studies::Opened::design ? turn_to_designs()
                                      : show_view(opened == Studies::Opened::sweep ? "sweep" : "calibration");
  }
}

void MainWindow::turn_to_designs() {
  if (QStringList{"sweep", "calibration", "reconcile"}.contains(view().objectName())) show_view("compare");
}

bool MainWindow::reopen() {
  bool has_any = false;
  workspace_.attempt([&] { has_any = project_.reopen(); });
  return has_any;
}

View& MainWindow::view() const { return *static_cast<View*>(views_->currentWidget()); }

void MainWindow::show_view(const QString& name) {
  tabs_->setCurrentIndex(static_cast<int>(view_names().indexOf(name)));
}

void MainWindow::show_editor() { editor_dock_->show(); }

void MainWindow::update_state() {
  for (const auto& [made, spec] : actions_) made->setEnabled(!spec.is_possible || spec.is_possible());
  const Design* design = workspace_.selected();
  const QString whole =
      project_.path().isEmpty() ? "racktwin" : QFileInfo(project_.path()).completeBaseName() + " – racktwin";
  setWindowTitle(design != nullptr ? design->name + "[*] – " + whole : whole + "[*]");
  setWindowModified(design != nullptr && design->is_modified());
  editor_title_->setText(design == nullptr ? "Editor" : design->name + (design->is_modified() ? " •" : ""));
  const Progress progress = workspace_.runner.progress();
  const bool is_busy = !progress.title.isEmpty();
  activity_->setText(
      !is_busy
          ? (workspace_.designs().empty() ? "" : counted(std::ssize(workspace_.designs()), "design") + " open")
          : progress.title + (progress.total > 0 ? QString(": %1 of %2").arg(progress.done).arg(progress.total) : "") +
                (progress.waiting > 0 ? QString(", and %1 more").arg(progress.waiting) : ""));
  progress_->setRange(0, progress.total);
  progress_->setValue(progress.done);
  progress_->setVisible(is_busy);
  cancel_->setVisible(is_busy);
}

void MainWindow::update_icons() {
  for (const auto& [made, spec] : actions_) {
    if (!spec.icon.isEmpty()) made->setIcon(icon_of(spec.icon));
  }
  export_menu_->setIcon(icon_of("export"));
}

void MainWindow::closeEvent(QCloseEvent* event) {
  editor_->form().commit_typing();
  bool may_close = false;
  workspace_.attempt([&] { may_close = project_.quit(); });
  event->setAccepted(may_close);
  settings_.setValue("geometry", saveGeometry());
  settings_.setValue("layout", saveState());
  settings_.setValue("editor", editor_->saveState());
  settings_.setValue("run_on_edit", action("run on edit")->isChecked());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile)) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  for (const QUrl& url : event->mimeData()->urls()) {
    if (url.isLocalFile()) open({url.toLocalFile()});
  }
}

}  // namespace racktwin::gui
