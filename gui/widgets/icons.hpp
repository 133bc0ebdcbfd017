#pragma once

#include <QIcon>
#include <QString>

namespace racktwin::gui {

/// A line drawing in the theme's text colour: open, copy, edit, run, stop, export, terminal, theme, remove, close or
/// chart.
[[nodiscard]] QIcon icon_of(const QString& name);

[[nodiscard]] QIcon program_icon();

}  // namespace racktwin::gui
