#pragma once

#include <QPoint>
#include <QWidget>
#include <vector>

#include "gui/data/designs/failed_copy.hpp"

namespace racktwin::gui {

/// Pops up a menu that offers each of these, in a copy of the design.
void offer_failures(const std::vector<FailedPart>& parts, Workspace& workspace, const Shown& design, int pool,
                    QWidget* view, QPoint at);

}  // namespace racktwin::gui
