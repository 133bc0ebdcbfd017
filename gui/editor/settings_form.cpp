#include "gui/editor/settings_form.hpp"

#include <QAbstractItemView>
#include <QGridLayout>
#include <QRegularExpression>
#include <QSizePolicy>
#include <QStringList>
#include <QWheelEvent>
#include <algorithm>

#include "core/settings/catalog.hpp"
#include "gui/data/scenarios/yaml_edit.hpp"
#include "gui/data/wording.hpp"
#include "gui/widgets/pieces.hpp"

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

}  // namespace

SettingsForm::SettingsForm() : jobs_(named_combo("edited job")) {
  auto* page = new QWidget;
  page->setObjectName("panel");
  auto* grid = new QGridLayout(page);
  grid->setContentsMargins(12, 2, 10, 10);
  grid->setHorizontalSpacing(8);
  grid->setVerticalSpacing(4);
  for (const FieldGroup& group : common_fields()) {
    if (group.fields.empty()) continue;
    const int top = grid->rowCount();
    grid->addWidget(plain_label(group.title, Tone::plain, 1, true), top, 0, Qt::AlignBottom);
    grid->setRowMinimumHeight(top, fontMetrics().height() + 6);
    if (group.title == "Job") grid->addWidget(jobs_, top, 1);
    for (int place = 0; const auto& [label, field] : group.fields) {
      grid->addWidget(plain_label(label, Tone::muted), top + 1 + place / 2, 2 * (place % 2));
      grid->addWidget(add_entry(field), top + 1 + place / 2, 2 * (place % 2) + 1);
      ++place;
    }
  }
  grid->setRowStretch(grid->rowCount(), 1);
  for (const int column : {1, 3}) grid->setColumnStretch(column, 1);
  connect(jobs_, &QComboBox::currentIndexChanged, this, [this] { fill(); });
  setFrameShape(NoFrame);
  setWidgetResizable(true);
  setWidget(page);
}

QWidget* SettingsForm::add_entry(const Field& field) {
  Entry& entry = entries_.emplace_back(Entry{field});
  if (field.choices.isEmpty()) {
    entry.widget = entry.line = new QLineEdit;
  } else {
    auto* choices = new ChoiceField(field);
    entry.widget = choices;
    entry.line = choices->lineEdit();
    connect(choices, &QComboBox::activated, this, [this, &entry] { commit(entry); });
  }
  entry.line->setObjectName(field.key);
  entry.widget->setAccessibleName(field.key);
  entry.widget->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  entry.widget->setMinimumWidth(6 * fontMetrics().height());
  connect(entry.line, &QLineEdit::editingFinished, this, [this, &entry] { commit(entry); });
  return entry.widget;
}

QString SettingsForm::key_of(const Entry& entry) const {
  return QString(entry.field.key).replace("jobs.0.", QString("jobs.%1.").arg(std::max(0, jobs_->currentIndex())));
}

void SettingsForm::commit(Entry& entry) {
  const QString value = entry.line->text().trimmed();
  entry.line->setModified(false);
  if (value == entry.shown) return;
  const QStringList sizes{"cluster.nodes", "cluster.gpus", "cluster.racks"};
  for (const Entry& other : entries_) {
    const bool is_replaced = &other != &entry && sizes.contains(entry.field.key) && sizes.contains(other.field.key);
    if (is_replaced && !value.isEmpty() && !other.shown.isEmpty()) edited(other.field.key, "");
  }
  const bool keeps_overrides = entry.names_preset && !value.isEmpty() && !value.startsWith('{');
  edited(key_of(entry) + (keeps_overrides ? ".preset" : ""), value);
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
  QStringList jobs;
  if (const core::Node* listed = whole.find("jobs"); listed != nullptr && listed->kind == core::Node::Kind::list) {
    for (const core::Node& job : listed->children)
      jobs.push_back(QString("%1  %2").arg(jobs.size()).arg(qt(job.text_of("name"))));
  }
  set_choices(jobs_, jobs);
  jobs_->setVisible(jobs.size() > 1);
  for (Entry& entry : entries_) {
    const QString& key = entry.field.key;
    const core::Node* kind = node_at(whole, key_of({{.key = "jobs.0.kind"}}).toStdString());
    const bool serves = kind != nullptr && kind->text == "serving";
    const bool is_of_training =
        key.contains(QRegularExpression("\\.(tokens|recompute|context|virtual_stages|zero|batch\\..*|every)$"));
    const bool suits = key.contains(".requests.") ? serves : !serves || !is_of_training;
    entry.widget->setEnabled(!key.startsWith("jobs.") || (!jobs.isEmpty() && suits));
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
  entry.line->setPlaceholderText(inherited.isEmpty() ? entry.field.default_text : inherited);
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
