#pragma once

#include <QString>
#include <string>

#include "gui/data/designs/workspace.hpp"

namespace racktwin::gui {

/// A fault, as a scenario lists it.
struct FailedPart {
  QString name;
  QString how_long;  // Empty for the whole run.
  std::string list;  // Its key in a pool.
  core::Node entry;
};

[[nodiscard]] FailedPart dead_switch(const QString& name);
[[nodiscard]] FailedPart dead_cable(const QString& one_end, const QString& other_end);
/// Of a node, a rack, or a part of the power chain or of a cooling loop, for a tenth of the run.
[[nodiscard]] FailedPart outage_of(const QString& name, const Shown& design, double from_s);

/// Opens a copy of the design that has this fault too, in one of its result's pools.
void add_failed_copy(Workspace& workspace, const Shown& design, int pool, const FailedPart& part);

}  // namespace racktwin::gui
