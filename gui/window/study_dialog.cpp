#include "gui/window/study_dialog.hpp"

#include <QDialogButtonBox>
#include <QDir>
#include <QFileDialog>
#include <QFileInfo>
#include <QGridLayout>
#include <QHBoxLayout>
#include <QPushButton>
#include <QString>
#include <QStringList>
#include <QVBoxLayout>

#include "gui/data/designs/command_line.hpp"
#include "gui/data/scenarios/fields.hpp"
#include "gui/data/scenarios/yaml_edit.hpp"
#include "gui/data/wording.hpp"
#include "gui/editor/yaml_editor.hpp"
#include "gui/widgets/pieces.hpp"
#include "plan/batch/axes.hpp"

namespace racktwin::gui {
namespace {

constexpr int axis_rows = 4;

/// Of what was typed. A scenario's own sweep block multiplies them.
qsizetype count_points(const StudyRequest& request) {
  std::vector<plan::Axis> axes;
  for (const QString& varied : request.varied) axes.push_back(plan::parse_axis(varied.toStdString()));
  if (request.is_plan) {
    const core::Node goals = core::parse_document(request.goals.toStdString(), "the plan");
    if (goals.written_at("choices") != nullptr) axes = plan::read_axes(*goals.find("choices"));
  }
  qsizetype points = 1;
  for (const plan::Axis& axis : axes)
    points = std::min<qsizetype>(points * std::ssize(axis.steps), plan::most_points + 1);
  return points;
}

}  // namespace

QString unused_folder(const Design& design, const QString& kind) {
  const QDir beside = design.path.isEmpty() || !QFileInfo(QFileInfo(design.path).path()).isWritable()
                          ? QDir::current()
                          : QFileInfo(design.path).dir();
  const QString stem = file_name_for(design.name) + "." + kind;
  QString name = stem;
  for (int number = 2; beside.exists(name); ++number) name = stem + QString("-%1").arg(number);
  return beside.filePath(name);
}

StudyDialog::StudyDialog(Studies& studies, Design design, bool is_plan, QWidget* parent)
    : QDialog(parent),
      studies_(studies),
      design_(std::move(design)),
      is_plan_(is_plan),
      note_(plain_label("", Tone::muted, 0.92)) {
  const core::Node document =
      core::resolve_extends(core::parse_document(design_.text.toStdString(), design_.origin.toStdString()));
  const core::Node* block = document.find(is_plan ? "plan" : "sweep");
  has_block_ = block != nullptr;
  setWindowTitle(is_plan ? "New plan" : "New sweep");
  setMinimumWidth(46 * fontMetrics().height());
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(18, 16, 18, 14);
  column->setSpacing(10);
  column->addWidget(plain_label((is_plan ? "Plan from " : "Sweep ") + design_.name, Tone::plain, 1.3, true));
  QLabel* help = plain_label(
      is_plan      ? "Every combination of the choices is simulated. Those that keep the limits are ranked."
      : has_block_ ? "The scenario's own sweep block is run, together with any keys that you add here."
                   : "Every combination is run. Write values as 1,2,4 or as a range, such as 8..64:8 or 8..512:x2.",
      Tone::muted);
  column->addWidget(help);
  if (!is_plan || !has_block_) column->addLayout(make_axes(block));
  if (is_plan && !has_block_) column->addLayout(make_limits());
  if (is_plan) column->addWidget(make_goals(block), 1);
  column->addLayout(make_folder_row());
  note_->setObjectName("study note");
  note_->setWordWrap(true);
  note_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  note_->setAlignment(Qt::AlignTop);
  note_->setFixedHeight(4 * fontMetrics().height());
  column->addWidget(note_);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  buttons->button(QDialogButtonBox::Ok)->setText("Start");
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  column->addWidget(buttons);
  follow_form();
}

QLayout* StudyDialog::make_axes(const core::Node* block) {
  QStringList keys{""};
  for (const FieldGroup& group : common_fields()) {
    for (const auto& [label, field] : group.fields) keys.push_back(field.key);
  }
  keys.removeAll("name");
  auto* grid = new QGridLayout;
  grid->addWidget(plain_label("Key", Tone::plain, 1, true), 0, 0);
  grid->addWidget(plain_label("Values", Tone::plain, 1, true), 0, 1);
  for (int row = 1; row <= axis_rows; ++row) {
    QComboBox* key = named_combo(QString("key %1").arg(row), keys);
    auto* values = new QLineEdit;
    key->setEditable(true);
    values->setObjectName(QString("values %1").arg(row));
    axes_.emplace_back(key, values);
    grid->addWidget(key, row, 0);
    grid->addWidget(values, row, 1);
    if (row == 1 && block == nullptr) {
      key->setCurrentText(is_plan_ ? "cluster.nodes" : "fabric.oversubscription");
      values->setText(is_plan_ ? "64,128,256" : "1,2,4");
    }
    connect(values, &QLineEdit::textChanged, this, [this] { follow_form(); });
    connect(key, &QComboBox::currentTextChanged, this, [this, values](const QString& text) {
      const Field field = field_at(text).value_or(Field{});
      values->setPlaceholderText(field.choices.isEmpty() ? field.help : field.choices.join(','));
      follow_form();
    });
  }
  return grid;
}

QLayout* StudyDialog::make_limits() {
  auto* row = new QHBoxLayout;
  for (const auto& [key, hint] : {std::pair{"deadline", "120 days"}, {"budget", "50M USD"}, {"power", "3 MW"}}) {
    auto* limit = limits_.emplace_back(new QLineEdit);
    limit->setObjectName(key);
    limit->setPlaceholderText(QString("as in ") + hint);
    connect(limit, &QLineEdit::textChanged, this, [this] { follow_form(); });
    row->addWidget(plain_label(QString(key).replace(0, 1, QChar(key[0]).toUpper()), Tone::muted));
    row->addWidget(limit, 1);
  }
  return row;
}

/// A plan's form writes its YAML, which can then be changed further.
void StudyDialog::follow_form() {
  if (!limits_.empty()) {
    QString goals = "choices:\n";
    for (const auto& [key, values] : axes_) {
      const QString typed = values->text().trimmed();
      if (key->currentText().isEmpty() || typed.isEmpty()) continue;
      goals += "  " + key->currentText() + ": " + (typed.contains("..") ? typed : "[" + typed + "]") + "\n";
    }
    QStringList limits;
    for (const QLineEdit* limit : limits_) {
      if (!limit->text().isEmpty())
        limits << limit->objectName() + ": " + qt(flow_text(core::Node::scalar(limit->text().toStdString())));
    }
    goals_->setPlainText(goals + "limits: {" + limits.join(", ") +
                         "}\nminimize: cost       # or time, energy, carbon\n");
  }
  show_command();
}

QWidget* StudyDialog::make_goals(const core::Node* block) {
  auto* editor = new YamlEditor;
  editor->setObjectName("goals");
  editor->setDocument(editor->make_document());
  if (block != nullptr) editor->setPlainText(qt(core::to_yaml(*block)));
  editor->setMinimumHeight((has_block_ ? 15 : 8) * fontMetrics().height());
  connect(editor, &QPlainTextEdit::textChanged, this, [this] { show_command(); });
  goals_ = editor;
  return card_of({editor});
}

QLayout* StudyDialog::make_folder_row() {
  folder_->setObjectName("study folder");
  folder_->setText(unused_folder(design_, is_plan_ ? "plan" : "sweep"));
  connect(folder_, &QLineEdit::textChanged, this, [this] { show_command(); });
  auto* browse = new QPushButton("Choose…");
  browse->setAutoDefault(false);
  connect(browse, &QPushButton::clicked, this, [this] {
    if (const QString chosen = QFileDialog::getExistingDirectory(this, "Folder for the results"); !chosen.isEmpty())
      folder_->setText(chosen);
  });
  auto* row = new QHBoxLayout;
  row->addWidget(plain_label("Results go to", Tone::muted));
  row->addWidget(folder_, 1);
  row->addWidget(browse);
  return row;
}

StudyRequest StudyDialog::request() const {
  StudyRequest request{
      .is_plan = is_plan_, .goals = is_plan_ ? goals_->toPlainText() : "", .folder = folder_->text().trimmed()};
  for (const auto& [key, values] : axes_) {
    if (is_plan_) break;
    const QString name = key->currentText().trimmed();
    if (name.isEmpty() != values->text().trimmed().isEmpty())
      throw core::ValueError("Each row needs both a key and its values.");
    if (!name.isEmpty()) request.varied.push_back(name + "=" + values->text().trimmed());
  }
  if (!is_plan_ && !has_block_ && request.varied.isEmpty()) throw core::ValueError("Choose a key to vary.");
  if (request.folder.isEmpty()) throw core::ValueError("Name a folder for the results.");
  return request;
}

void StudyDialog::show_command() {
  set_tone(note_, Tone::muted);
  try {
    const StudyRequest asked = request();
    const QString command =
        design_.origin.isEmpty() ? "" : command_for(asked.applied_to(design_), asked.command(), asked.options());
    const qsizetype points = count_points(asked);
    note_->setText((points > plan::most_points ? "Too many combinations" : counted(points, "combination")) + ".\n" +
                   command);
  } catch (const std::exception& error) {
    note_->setText(error.what());
  }
}

void StudyDialog::accept() {
  try {
    studies_.start(design_, request());
    QDialog::accept();
  } catch (const std::exception& error) {
    note_->setText(error.what());
    set_tone(note_, Tone::bad);
  }
}

}  // namespace racktwin::gui
