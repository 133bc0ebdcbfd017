#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "plan/report/page.hpp"

namespace racktwin::plan {

/// Charts as inline SVG. A `unit` is a result key, whose ending says how its figures are spoken.

struct Bar {
  std::string label;
  std::vector<double> parts;
};

/// One horizontal bar for each, stacked by `parts`. With no parts named, each bar has its own design's colour.
[[nodiscard]] Html bar_chart(const std::string& title, const std::string& unit, const std::vector<std::string>& parts,
                             const std::vector<Bar>& bars, std::optional<double> limit = {});

struct Curve {
  enum class Style { line, steps, dots, faint_dots, rings };
  std::string label;
  std::vector<std::pair<double, double>> points;
  Style style = Style::line;
  std::vector<std::string> names;  // Written beside the first so many points.
};

struct ChartAxis {
  std::string label;
  std::string unit;
  bool from_zero = true;
};

[[nodiscard]] Html xy_chart(const std::string& title, const ChartAxis& x, const ChartAxis& y,
                            const std::vector<Curve>& curves, bool is_wide = false);

}  // namespace racktwin::plan
