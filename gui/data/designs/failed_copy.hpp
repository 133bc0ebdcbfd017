#pragma once

#include <QString>
#include <string>

#include "gui/data/designs/workspace.hpp"

namespace racktwin::gui {

/// Adds a copy of the design whose list at `key` also has the `fault` of that part.
void add_failed_copy(Workspace& workspace, const Shown& design, const QString& part, const std::string& key,
                     const core::Node& fault);

}  // namespace racktwin::gui
