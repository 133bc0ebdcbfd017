#pragma once

#include <QComboBox>
#include <QFrame>
#include <QLabel>
#include <QString>
#include <QStringList>
#include <QWidget>
#include <utility>
#include <vector>

#include "gui/data/models/roles.hpp"

namespace racktwin::gui {

/// Its text is never read as HTML.
[[nodiscard]] QLabel* plain_label(const QString& text = "", Tone tone = Tone::plain, double scale = 1,
                                  bool is_bold = false);
void set_tone(QLabel* label, Tone tone);

/// A rounded surface that holds `widgets` from top to bottom.
[[nodiscard]] QFrame* card_of(std::initializer_list<QWidget*> widgets);

[[nodiscard]] QComboBox* named_combo(const QString& name, const QStringList& choices = {});
/// Replaces the choices without a signal, and keeps the chosen one if it is still there.
void set_choices(QComboBox* combo, const QStringList& choices);
/// Also without a signal.
void choose_quietly(QComboBox* combo, qsizetype choice);

/// A card of warnings or findings, which hides while it has none.
class RemarksCard : public QWidget {
 public:
  /// `name` is that of its text.
  RemarksCard(const QString& name, const QString& title);

  void set_lines(const QStringList& lines);

 private:
  QLabel* text_;
};

/// A small label over a large figure, for each pair.
class FigureStrip : public QFrame {
 public:
  FigureStrip();

  /// Those without a value are left out.
  void set_figures(const std::vector<std::pair<QString, QString>>& figures);
};

}  // namespace racktwin::gui
