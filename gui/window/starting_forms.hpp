#pragma once

#include <QWidget>

#include "gui/data/designs/studies.hpp"

namespace racktwin::gui {

/// File > New: what is to be run, on what, and where.
/// False if the user cancels.
bool ask_for_design(Workspace& workspace, QWidget* parent);

/// Makes the design's jobs a standing demand, and plans what to buy for it.
void ask_for_purchase(Studies& studies, const Design& design, QWidget* parent);

}  // namespace racktwin::gui
