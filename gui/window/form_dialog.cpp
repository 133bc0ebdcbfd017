#include "gui/window/form_dialog.hpp"

#include <QDialogButtonBox>
#include <QPushButton>

#include "core/settings/catalog.hpp"
#include "gui/data/wording.hpp"
#include "gui/widgets/pieces.hpp"

namespace racktwin::gui {

FormDialog::FormDialog(const QString& title, const QString& button, QWidget* parent)
    : QDialog(parent), note_(plain_label("", Tone::muted, 0.92)) {
  setWindowTitle(title);
  setMinimumWidth(32 * fontMetrics().height());
  note_->setObjectName("form note");
  note_->setWordWrap(true);
  note_->setMinimumHeight(3 * fontMetrics().height());

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  buttons->button(QDialogButtonBox::Ok)->setText(button);
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(18, 16, 18, 14);
  column->addWidget(plain_label(title, Tone::plain, 1.3, true));
  column->addLayout(form_);
  column->addWidget(note_);
  column->addWidget(buttons);
}

void FormDialog::add_heading(const QString& text) {
  QLabel* label = plain_label(text, Tone::plain, 1, true);
  label->setContentsMargins(0, 8, 0, 0);
  form_->addRow(label);
}

QLineEdit* FormDialog::add_line(const QString& label, const QString& text, const QString& hint) {
  auto* line = new QLineEdit(text);
  line->setObjectName(label);
  line->setPlaceholderText(hint);
  add_row(label, line);
  return line;
}

QComboBox* FormDialog::add_choice(const QString& label, const QStringList& choices, const QString& chosen) {
  QComboBox* combo = named_combo(label, choices);
  combo->setCurrentText(chosen);
  add_row(label, combo);
  return combo;
}

void FormDialog::say(const QString& text, bool is_fault) {
  note_->setText(text);
  set_tone(note_, is_fault ? Tone::bad : Tone::muted);
}

void FormDialog::accept() {
  try {
    start();
    QDialog::accept();
  } catch (const std::exception& error) {
    say(error.what(), true);
  }
}

QStringList catalog_names(const std::string& kind) {
  QStringList names;
  for (const std::string& name : core::catalog::names(kind)) {
    if (name != "ideal") names.push_back(qt(name));
  }
  return names;
}

}  // namespace racktwin::gui
