#pragma once

#include <QString>
#include <QStringList>
#include <string>
#include <vector>

#include "gui/data/design.hpp"
#include "gui/data/models/text_table.hpp"

namespace racktwin::gui {

/// The first is the baseline.
[[nodiscard]] plan::Comparison compare_shown(const std::vector<Shown>& designs);

/// A column for each design: the headline figures with their changes, and then the inputs.
[[nodiscard]] Grid comparison_grid(const std::vector<Shown>& designs, const plan::Comparison& comparison,
                                   bool differences_only);

/// The same with every digit, under the summary's keys.
[[nodiscard]] std::string comparison_csv(const plan::Comparison& comparison);

/// One bar for each design, split into the same parts.
struct Stacks {
  QString figure;  // A key whose ending gives the unit.
  QStringList parts;
  std::vector<std::vector<double>> values;  // By part, then by design.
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
