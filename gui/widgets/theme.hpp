#pragma once

#include <QColor>
#include <QFont>

#include "gui/data/models/roles.hpp"
#include "gui/data/signal.hpp"

namespace racktwin::gui {

struct Theme {
  bool is_dark = false;
  QColor window;
  QColor surface;
  QColor raised;  // Of headings and of what is hovered.
  QColor border;
  QColor grid;
  QColor text;
  QColor muted;
  QColor accent;
  QColor good;
  QColor bad;
  QColor warning;

  /// Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
  [[nodiscard]] QColor design(int colour) const;
  /// Paul Tol's colours, for the parts of a whole. They are duller, so that none is taken for a design.
  [[nodiscard]] QColor part(int number) const;
  /// From 0, a cool blue, to 1, a deep red, in both themes.
  [[nodiscard]] QColor heat(double share) const;
  [[nodiscard]] QColor of(Tone tone) const;
};

[[nodiscard]] const Theme& theme();
void apply_theme(bool is_dark);
[[nodiscard]] Signal<>& theme_changed();

[[nodiscard]] QColor faded(QColor colour, double opacity);
/// Black or white, whichever reads on `background`.
[[nodiscard]] QColor ink_on(const QColor& background);

/// The program's font, `scale` times as large.
[[nodiscard]] QFont font_of(double scale = 1, bool is_bold = false);

}  // namespace racktwin::gui
