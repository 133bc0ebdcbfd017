#include "gui/editor/settings_form.hpp"

#include <QAbstractItemView>
#include <QAction>
#include <QFileDialog>
#include <QFileInfo>
#include <QGridLayout>
#include <QPushButton>
#include <QRegularExpression>
#include <QScrollBar>
#include <QSizePolicy>
#include <QStringList>
#include <QTimer>
#include <QWheelEvent>
#include <algorithm>

#include "core/settings/catalog.hpp"
#include "core/text.hpp"
#include "gui/data/scenarios/yaml_edit.hpp"
#include "gui/data/wording.hpp"
#include "gui/widgets/icons.hpp"
#include "gui/widgets/pieces.hpp"
#include "gui/widgets/theme.hpp"
#include "plan/capacity/goals.hpp"
#include "sim/scenario/sizing.hpp"

namespace racktwin::gui {
namespace {

/// Scrolling through the form must not change the values that pass under the pointer.
class ChoiceField : public QComboBox {
 public:
  explicit ChoiceField(const Field& field) {
    setEditable(true);
    setInsertPolicy(NoInsert);
    setCompleter(nullptr);
    setFocusPolicy(Qt::StrongFocus);
    setMaxVisibleItems(20);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    addItems(field.choices);
    view()->setMinimumWidth(view()->sizeHintForColumn(0) + 24);
    for (int item = 0; item < count() && !field.catalog_kind.empty(); ++item)
      setItemData(
          item,
          tooltip({qt(core::catalog::entry(field.catalog_kind, itemText(item).toStdString()).text_of("description"))}),
          Qt::ToolTipRole);
  }

 protected:
  void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

QString field_text(const core::Node* node) {
  if (node == nullptr || node->kind == core::Node::Kind::null) return {};
  if (node->find("preset") != nullptr) return qt(node->text_of("preset"));
  // A resolved scenario has its presets in full, under their names.
  if (node->find("name") != nullptr) return qt(node->text_of("name"));
  return qt(node->kind == core::Node::Kind::scalar ? node->text : flow_text(*node));
}

/// Of the main cluster or of a pool's.
bool is_of_size(const QString& key) { return plan::is_key_of_size(key.section('.', -2).toStdString()); }

/// What an empty field stands for. Another key can take the place of its default.
QString meaning_of_none(const Field& field, const QString& key, const core::Node& whole) {
  if (is_of_size(key)) return {};

  const core::Node* layout = node_at(whole, (key.section('.', 0, 1) + ".parallelism").toStdString());
  const bool is_searched = key.contains(".parallelism.") || key.endsWith(".micro") || key.endsWith(".recompute");
  return is_searched && core::lower(field_text(layout).toStdString()) == "auto" ? "the best" : field.default_text;
}

}  // namespace

SettingsForm::SettingsForm() {
  auto* page = new QWidget;
  page->setObjectName("panel");
  auto* grid = new QGridLayout(page);
  grid->setContentsMargins(12, 2, 10, 10);
  grid->setHorizontalSpacing(8);
  grid->setVerticalSpacing(4);
  for (const FieldGroup& group : common_fields()) add_group(group, *grid);
  grid->setRowStretch(grid->rowCount(), 1);
  for (const int column : {1, 3}) grid->setColumnStretch(column, 1);
  setFrameShape(NoFrame);
  setWidgetResizable(true);
  setWidget(page);
}

void SettingsForm::add_group(const FieldGroup& group, QGridLayout& grid) {
  const int top = grid.rowCount();
  QLabel* title = plain_label(group.title, Tone::plain, 1, true);
  title->setContentsMargins(0, 6, 0, 0);
  grid.addWidget(title, top, 0);
  if (!group.list.isEmpty()) grid.addWidget(add_item_controls(group.list), top, 1, 1, 3);

  for (int place = 0; const auto& [label, field] : group.fields) {
    const Entry& entry = add_entry(label, field);
    grid.addWidget(entry.label, top + 1 + place / 2, 2 * (place % 2));
    grid.addWidget(entry.widget, top + 1 + place / 2, 2 * (place % 2) + 1);
    ++place;
  }
}

QWidget* SettingsForm::add_item_controls(const QString& list) {
  static const std::map<QString, std::vector<std::pair<QString, QString>>> additions{
      {"jobs", {{"Add training", "add training"}, {"Add serving", "add serving"}}},
      {"pools", {{"Add a pool", "add pool"}}},
      {"storage", {{"Add storage", "add storage"}}}};

  QComboBox* items = named_combo("edited " + list);
  connect(items, &QComboBox::currentIndexChanged, this, [this] { fill(); });
  auto* remove = new QPushButton("Remove");
  remove->setObjectName("remove from " + list);
  connect(remove, &QPushButton::clicked, this, [this, list, items] { asked_to_remove(list, items->currentIndex()); });
  lists_[list] = {items, remove};

  auto* strip = new QWidget;
  auto* row = new QHBoxLayout(strip);
  row->setContentsMargins(0, 6, 0, 0);
  row->addWidget(items);
  row->addWidget(remove);
  for (const auto& [text, action] : additions.at(list)) {
    auto* add = new QPushButton(text);
    connect(add, &QPushButton::clicked, this,
            [this, name = action] { window()->findChild<QAction*>(name)->trigger(); });
    row->addWidget(add);
  }
  row->addStretch();
  strip->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  return strip;
}

void SettingsForm::show_last_of(const QString& list) {
  const ItemSection& section = lists_.at(list);
  section.items->setCurrentIndex(section.items->count() - 1);
  QTimer::singleShot(0, this,
                     [this, items = section.items] { verticalScrollBar()->setValue(items->parentWidget()->y()); });
}

void SettingsForm::browse(const Entry& entry) {
  const QString file = QFileDialog::getOpenFileName(this, entry.field.key, QFileInfo(design_.origin).absolutePath());
  if (!file.isEmpty()) edited(key_of(entry), file);
}

SettingsForm::Entry& SettingsForm::add_entry(const QString& label, const Field& field) {
  Entry& entry = entries_.emplace_back(Entry{field, plain_label(label, Tone::muted)});
  if (field.choices.isEmpty()) {
    entry.widget = entry.line = new QLineEdit;
  } else {
    auto* choices = new ChoiceField(field);
    entry.widget = choices;
    entry.line = choices->lineEdit();
    connect(choices, &QComboBox::activated, this, [this, &entry] { commit(entry); });
  }
  if (field.takes_file) {
    QAction* action = entry.line->addAction(icon_of("open"), QLineEdit::TrailingPosition);
    action->setObjectName("browse " + field.key);
    action->setToolTip("Choose a file");
    connect(action, &QAction::triggered, this, [this, &entry] { browse(entry); });
    theme_changed().listen(action, [action] { action->setIcon(icon_of("open")); });
  }
  entry.line->setObjectName(field.key);
  entry.widget->setAccessibleName(field.key);
  entry.widget->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  entry.widget->setMinimumWidth(6 * fontMetrics().height());
  connect(entry.line, &QLineEdit::editingFinished, this, [this, &entry] { commit(entry); });
  return entry;
}

QString SettingsForm::key_of(const Entry& entry) const {
  QStringList path = entry.field.key.split('.');
  if (lists_.contains(path.front()))
    path[1] = QString::number(std::max(0, lists_.at(path.front()).items->currentIndex()));
  return path.join('.');
}

void SettingsForm::commit(Entry& entry) {
  const QString value = entry.line->text().trimmed();
  entry.line->setModified(false);
  if (value == entry.shown) return;
  // One size replaces another.
  const QString key = key_of(entry);
  const QString section = key.section('.', 0, -2);
  if (is_of_size(key) && !value.isEmpty()) {
    for (const char* size : sim::size_keys) {
      if (section + "." + size != key) edited(section + "." + size, "");
    }
  }

  const bool keeps_overrides = entry.names_preset && !value.isEmpty() && !value.startsWith('{');
  edited(key + (keeps_overrides ? ".preset" : ""), value);
  fill();
}

void SettingsForm::commit_typing() {
  for (Entry& entry : entries_) {
    if (entry.line->isModified()) commit(entry);
  }
}

void SettingsForm::show_design(const Design& design) {
  if (design.id == design_.id && design.text == design_.text && design.origin == design_.origin &&
      design.problems == design_.problems)
    return;
  for (Entry& entry : entries_) {
    if (design.id != design_.id) entry.line->setModified(false);
  }
  design_ = {.id = design.id, .origin = design.origin, .text = design.text, .problems = design.problems};
  fill();
}

void SettingsForm::list_items(const core::Node& whole) {
  for (const auto& [list, section] : lists_) {
    QStringList names;
    if (const core::Node* listed = whole.find(list.toStdString());
        listed != nullptr && listed->kind == core::Node::Kind::list) {
      for (const core::Node& item : listed->children)
        names.push_back(QString("%1  %2").arg(names.size()).arg(qt(item.text_of("name"))));
    }

    // An item that is renamed stays chosen.
    const int chosen = std::min(section.items->currentIndex(), static_cast<int>(names.size()) - 1);
    set_choices(section.items, names);
    choose_quietly(section.items, std::max(0, chosen));
    section.items->setVisible(!names.isEmpty());
    section.remove->setVisible(!names.isEmpty());
  }
}

bool SettingsForm::suits(const Entry& entry, const core::Node& whole) const {
  const QString list = entry.field.key.section('.', 0, 0);
  if (!lists_.contains(list)) return true;

  const core::Node* item = node_at(whole, key_of(entry).section('.', 0, 1).toStdString());
  if (item == nullptr) return false;
  const bool serves = core::lower(item->text_of("kind")) == "serving";
  return entry.field.work != (serves ? Field::Work::training : Field::Work::serving);
}

void SettingsForm::fill() {
  core::Node own;
  core::Node whole;
  try {
    whole = own = core::parse_document(design_.text.toStdString(), design_.origin.toStdString());
    widget()->setEnabled(true);
    whole = core::resolve_extends(own);
  } catch (const core::InputError&) {
    // The check reports it. Text that is not YAML has no fields to change.
    if (own.kind == core::Node::Kind::null) widget()->setEnabled(false);
  }
  list_items(whole);
  for (Entry& entry : entries_) {
    for (QWidget* widget : {static_cast<QWidget*>(entry.label), entry.widget}) widget->setVisible(suits(entry, whole));
    fill(entry, own, whole);
  }
}

void SettingsForm::fill(Entry& entry, const core::Node& own, const core::Node& whole) const {
  const QString key = key_of(entry);
  const core::Node* node = node_at(own, key.toStdString());
  const QString inherited = field_text(node_at(whole, key.toStdString()));
  entry.shown = field_text(node);
  entry.names_preset = node != nullptr && node->find("preset") != nullptr;
  // What is being typed stays.
  if (!entry.line->isModified() && entry.line->text() != entry.shown) {
    entry.line->setText(entry.shown);
    entry.line->setCursorPosition(0);
  }
  entry.line->setPlaceholderText(inherited.isEmpty() ? meaning_of_none(entry.field, key, whole) : inherited);
  QStringList tip{key, entry.field.help,
                  entry.field.default_text.isEmpty() ? "" : "Default: " + entry.field.default_text};
  bool is_faulty = false;
  for (const Problem& problem : design_.problems) {
    if (!problem.is_error || !problem.text.startsWith(key + ": ")) continue;
    tip.push_back(problem.text.mid(key.size() + 2));
    is_faulty = true;
  }
  entry.widget->setToolTip(tooltip(tip));
  entry.widget->setProperty("faulty", is_faulty);
  entry.widget->update();
}

}  // namespace racktwin::gui
