#include "gui/editor/editor_panel.hpp"

#include <QAbstractItemView>
#include <QListView>
#include <QListWidgetItem>
#include <QScopedValueRollback>
#include <QSignalBlocker>
#include <QVBoxLayout>
#include <QWidget>
#include <algorithm>
#include <vector>

#include "gui/data/scenarios/yaml_edit.hpp"
#include "gui/data/wording.hpp"
#include "gui/widgets/theme.hpp"

namespace racktwin::gui {

EditorPanel::EditorPanel(Workspace& workspace) : workspace_(workspace), blank_(yaml_->make_document()) {
  setObjectName("panel");
  auto* text_side = new QWidget;
  auto* column = new QVBoxLayout(text_side);
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(0);
  column->addWidget(yaml_, 1);
  column->addWidget(problem_list_);
  problem_list_->setObjectName("problems");
  problem_list_->setWordWrap(true);
  problem_list_->setResizeMode(QListView::Adjust);
  problem_list_->setSelectionMode(QAbstractItemView::NoSelection);
  problem_list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  problem_list_->setFixedHeight(4 * fontMetrics().height());
  problem_list_->setSpacing(3);
  problem_list_->hide();
  addWidget(form_);
  addWidget(text_side);
  setChildrenCollapsible(false);
  setSizes({1000, 1000});
  for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated})
    connect(problem_list_, signal, this,
            [this](QListWidgetItem* item) { yaml_->go_to(problems_[problem_list_->row(item)]); });
  form_->edited.listen(this, [this](const QString& key, const QString& value) {
    const Design* design = workspace_.selected();
    try {
      if (design == nullptr) return;
      workspace_.set_text(design->id,
                          key.section('.', -1) == "name" && !value.isEmpty()
                              ? with_text_at(design->text, key.toStdString(), value)
                              : qt(set_in_yaml(design->text.toStdString(), key.toStdString(), value.toStdString())));
    } catch (const std::exception& error) {
      workspace_.complain(key + " was not changed: " + error.what());
    }
  });
  workspace.changed.listen(this, [this] { follow(); });
  theme_changed().listen(this, [this] { show_problems(problems_); });
  follow();
}

void EditorPanel::follow_text(const Design& design) {
  const auto [entry, is_new] = open_.try_emplace(design.id);
  Open& open = entry->second;
  if (is_new) {
    open.document = yaml_->make_document();
    connect(open.document, &QTextDocument::contentsChanged, this, [this, &open, id = design.id] {
      // Highlighting counts as a change too.
      const QString typed = text_of(*open.document);
      if (!is_following_ && std::exchange(open.typed, typed) != typed) workspace_.set_text(id, open.text = typed);
    });
  }
  if (open.text == design.text) return;
  const QScopedValueRollback following(is_following_, true);
  const bool is_first = open.text.isEmpty() && !open.document->isUndoAvailable();
  open.text = design.text;
  replace_text(*open.document, design.text);
  open.typed = text_of(*open.document);
  if (is_first) open.document->clearUndoRedoStacks();
}

void EditorPanel::follow() {
  for (const Design& design : workspace_.designs()) follow_text(design);
  const Design* design = workspace_.selected();
  QTextDocument* wanted = design != nullptr ? open_[design->id].document : blank_;
  const bool is_switch = yaml_->document() != wanted;
  if (is_switch) yaml_->setDocument(wanted);
  std::erase_if(open_, [&](const auto& entry) {
    if (workspace_.find(entry.first) != nullptr) return false;
    delete entry.second.document;
    return true;
  });
  setEnabled(design != nullptr && !design->is_being_read);
  const Design& shown = design != nullptr ? *design : Design{};
  form_->show_design(shown);
  if (is_switch || shown.problems != problems_) show_problems(shown.problems);
}

void EditorPanel::show_problems(const std::vector<Problem>& problems) {
  problems_ = problems;
  yaml_->set_problems(problems);
  problem_list_->clear();
  for (const Problem& problem : problems) {
    const QString place = problem.line > 0   ? QString("Line %1: ").arg(problem.line)
                          : problem.is_error ? ""
                                             : "Warning: ";
    (new QListWidgetItem(place + problem.text, problem_list_))
        ->setForeground(problem.is_error ? theme().bad : theme().warning);
  }
  problem_list_->setStyleSheet("border-top: 1px solid " + theme().border.name());
  problem_list_->setVisible(!problems.empty());
}

}  // namespace racktwin::gui
