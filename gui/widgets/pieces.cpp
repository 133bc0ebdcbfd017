#include "gui/widgets/pieces.hpp"

#include <QGridLayout>
#include <QSignalBlocker>
#include <QVBoxLayout>
#include <algorithm>
#include <utility>
#include <vector>

#include "gui/widgets/theme.hpp"

namespace racktwin::gui {

QLabel* plain_label(const QString& text, Tone tone, double scale, bool is_bold) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  label->setFont(font_of(scale, is_bold));
  label->setProperty("tone", static_cast<int>(tone));
  return label;
}

void set_tone(QLabel* label, Tone tone) {
  if (label->property("tone") == static_cast<int>(tone)) return;
  label->setProperty("tone", static_cast<int>(tone));
  label->style()->unpolish(label);
  label->style()->polish(label);
}

QFrame* card_of(std::initializer_list<QWidget*> widgets) {
  auto* card = new QFrame;
  card->setObjectName("card");
  auto* column = new QVBoxLayout(card);
  column->setContentsMargins(12, 9, 12, 8);
  column->setSpacing(4);
  for (QWidget* widget : widgets) column->addWidget(widget, qobject_cast<QLabel*>(widget) != nullptr ? 0 : 1);
  return card;
}

QComboBox* named_combo(const QString& name, const QStringList& choices) {
  auto* combo = new QComboBox;
  combo->setObjectName(name);
  combo->setAccessibleName(name);
  combo->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  combo->setMaximumWidth(240);
  combo->setMaxVisibleItems(24);
  combo->addItems(choices);
  return combo;
}

void set_choices(QComboBox* combo, const QStringList& choices) {
  const QSignalBlocker quiet(combo);
  const QString chosen = combo->currentText();
  combo->clear();
  combo->addItems(choices);
  combo->setCurrentIndex(std::max(0, combo->findText(chosen)));
}

void choose_quietly(QComboBox* combo, qsizetype choice) {
  const QSignalBlocker quiet(combo);
  combo->setCurrentIndex(static_cast<int>(choice));
}

RemarksCard::RemarksCard(const QString& name, const QString& title) : text_(plain_label()) {
  text_->setObjectName(name);
  text_->setWordWrap(true);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 0);
  column->addWidget(card_of({plain_label(title, Tone::warning, 1, true), text_}));
}

void RemarksCard::set_lines(const QStringList& lines) {
  text_->setText(lines.join('\n'));
  setVisible(!lines.isEmpty());
}

FigureStrip::FigureStrip() {
  setObjectName("card");
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins(14, 8, 14, 8);
  grid->setVerticalSpacing(1);
}

void FigureStrip::set_figures(const std::vector<std::pair<QString, QString>>& figures) {
  qDeleteAll(findChildren<QLabel*>());
  auto* grid = static_cast<QGridLayout*>(layout());
  int column = 0;
  for (const auto& [label, value] : figures) {
    if (value.isEmpty()) continue;
    grid->addWidget(plain_label(label, Tone::muted, 0.92), 0, column);
    grid->addWidget(plain_label(value, Tone::plain, 1.25, true), 1, column++);
  }
}

}  // namespace racktwin::gui
