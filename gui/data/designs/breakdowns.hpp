#pragma once

#include <QString>
#include <QStringList>
#include <vector>

#include "gui/data/designs/design.hpp"

namespace racktwin::gui {

/// One bar for each design, split into the same parts.
struct Stacks {
  QString figure;  // A key whose ending gives the unit.
  QStringList parts;
  std::vector<std::vector<double>> values;  // By part, then by design.
  std::vector<int> colours;                 // By part. Each has its own, wherever no other shown part has that too.
};

/// `step`, `energy`, `carbon` or `cost`. Beyond the largest few, the parts are joined as "other".
[[nodiscard]] Stacks stacks_of(const std::vector<Shown>& designs, const QString& subject);

struct StageMemory {
  double bytes = 0;
  QStringList parts;  // Worded.
};

/// Of the first job; empty if it has no model.
[[nodiscard]] std::vector<StageMemory> memory_of(const Result& result);

}  // namespace racktwin::gui
