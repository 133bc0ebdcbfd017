#include "plan/report/charts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/quantity.hpp"
#include "plan/batch/figures.hpp"

namespace racktwin::plan {
namespace {

constexpr double chart_width = 480;
constexpr const char* faint_colour = "#c3cad3";

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const char* colour(std::size_t index) {
  constexpr std::array colours{"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#555555"};
  return colours[index % colours.size()];
}

Html text_at(double x, double y, const char* anchor, const std::string& text) {
  return tag(fmt::format("text x='{:.1f}' y='{:.1f}' text-anchor='{}'", x, y, anchor), text);
}

Html rule(double x1, double y1, double x2, double y2, const char* stroke) {
  return {fmt::format("<path d='M{:.1f} {:.1f}L{:.1f} {:.1f}' stroke='{}'/>", x1, y1, x2, y2, stroke)};
}

Html legend_entry(const char* fill, const std::string& label) {
  return tag("span", Html{fmt::format("<i style='background:{}'></i>", fill)} + escaped(label));
}

Html as_figure(const std::string& title, double height, const Html& drawing, const Html& legend,
               double width = chart_width) {
  return tag("figure", tag("figcaption", title) +
                           tag(fmt::format("svg role=img viewBox='0 0 {} {}'", width, height), drawing) +
                           tag("div class=legend", legend));
}

/// Round ticks that cover the values, and where a value falls between two pixels.
struct Ruler {
  Ruler(double least, double most, const std::string& unit, double from_pixel, double to_pixel)
      : from(from_pixel), to(to_pixel) {
    if (most - least <= 1e-6 * std::abs(most)) most = least + std::max(0.05 * std::abs(least), least == 0 ? 1 : 0.0);
    const double base = !unit.ends_with("_s") || unit.ends_with("per_s") ? 1
                        : most > 2 * year.value()                        ? year.value()
                        : most > 2 * day.value()                         ? day.value()
                        : most > 2 * hour.value()                        ? hour.value()
                                                                         : 1;
    step = base * round_step((most - least) / base / 5);
    low = std::floor(least / step) * step;
    ticks = static_cast<int>(std::ceil((most - low) / step - 1e-9));
  }

  [[nodiscard]] double pixel(double value) const { return std::lerp(from, to, (value - low) / (ticks * step)); }

  double from, to;
  double low = 0, step = 1;
  int ticks = 1;
};

Html draw(const Curve& curve, const char* ink, const Ruler& x, const Ruler& y) {
  if (curve.style == Curve::Style::rings) {
    Html rings;
    for (const auto& [across, up] : curve.points)
      rings += {fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='8' fill='none' stroke='{}' stroke-width='3'/>",
                            x.pixel(across), y.pixel(up), ink)};
    return rings;
  }

  const bool dots = curve.style >= Curve::Style::dots;
  std::string path;
  std::set<std::pair<long, long>> drawn;
  for (const auto& [across, up] : curve.points) {
    if (dots && !drawn.emplace(std::lround(x.pixel(across)), std::lround(y.pixel(up))).second) continue;
    path += fmt::format(fmt::runtime(dots                                 ? "M{:.1f} {:.1f}h0"
                                     : path.empty()                       ? "M{:.1f} {:.1f}"
                                     : curve.style == Curve::Style::steps ? "H{:.1f}V{:.1f}"
                                                                          : "L{:.1f} {:.1f}"),
                        x.pixel(across), y.pixel(up));
  }
  return {fmt::format("<path d='{}' fill='none' stroke='{}' stroke-width='{}' stroke-linecap='round'/>", path, ink,
                      !dots                               ? 1.5
                      : curve.style == Curve::Style::dots ? 7
                                                          : 4)};
}

/// In a column right of the plot, each as near to its point's height as the others allow.
Html point_names(const std::vector<Curve>& curves, const Ruler& x, const Ruler& y) {
  constexpr double line = 16, gap = 24;
  std::vector<std::tuple<double, double, std::string>> named;
  for (const Curve& curve : curves) {
    for (std::size_t point = 0; point < curve.names.size(); ++point)
      named.emplace_back(y.pixel(curve.points[point].second), x.pixel(curve.points[point].first), curve.names[point]);
  }
  std::ranges::sort(named, std::greater());

  Html names;
  double base = y.from + line;
  for (double above = static_cast<double>(named.size()); const auto& [up, across, name] : named) {
    base = std::max(std::min(up, base - line), y.to + --above * line);
    names += rule(across, up, x.to + gap - 4, base, "#aab2bd") + text_at(x.to + gap, base + 4, "start", name);
  }
  return names;
}

}  // namespace

Html bar_chart(const std::string& title, const std::string& unit, const std::vector<std::string>& parts,
               const std::vector<Bar>& bars, std::optional<double> limit) {
  constexpr double row = 40, longest = chart_width - 80;
  const auto total = [](const Bar& bar) { return std::accumulate(bar.parts.begin(), bar.parts.end(), 0.0); };
  double most = limit.value_or(1e-30);
  for (const Bar& bar : bars) most = std::max(most, total(bar));
  Html drawing;
  double top = 0;
  for (const Bar& bar : bars) {
    double left = 0;
    for (std::size_t part = 0; part < bar.parts.size(); ++part) {
      const double width = std::max(0.0, bar.parts[part]) / most * longest;
      drawing += tag(
          fmt::format("rect x='{:.1f}' y='{}' width='{:.1f}' height='16' fill='{}'", left, top + 17, width,
                      colour(parts.empty() ? &bar - bars.data() : part)),
          tag("title", (parts.empty() ? bar.label : parts[part]) + ": " + sim::spoken_figure(unit, bar.parts[part])));
      left += width;
    }
    drawing += text_at(0, top + 12, "start", bar.label) +
               text_at(chart_width, top + 30, "end", sim::spoken_figure(unit, total(bar)));
    if (limit) drawing += rule(*limit / most * longest, top + 14, *limit / most * longest, top + 36, "#1c2530");
    top += row;
  }
  Html legend;
  for (std::size_t part = 0; part < parts.size(); ++part) legend += legend_entry(colour(part), parts[part]);
  if (limit) legend += tag("span", "| capacity, " + sim::spoken_figure(unit, *limit));
  return as_figure(title, top, drawing, legend);
}

Html xy_chart(const std::string& title, const ChartAxis& x, const ChartAxis& y, const std::vector<Curve>& curves,
              bool is_wide) {
  constexpr double left = 72, top = 24;
  const double width = is_wide ? 2 * chart_width : chart_width;
  const double right = is_wide ? 0.64 * width : width - 28;
  const double bottom = is_wide ? 340 : 220;
  std::array least{x.from_zero ? 0 : HUGE_VAL, y.from_zero ? 0 : HUGE_VAL};
  std::array most{-HUGE_VAL, -HUGE_VAL};
  for (const Curve& curve : curves) {
    for (const auto& [across, up] : curve.points) {
      least = {std::min(least[0], across), std::min(least[1], up)};
      most = {std::max(most[0], across), std::max(most[1], up)};
    }
  }
  if (most[0] < least[0] || most[1] < least[1]) return {};
  const Ruler across(least[0], most[0], x.unit, left, right);
  const Ruler up(least[1], most[1], y.unit, bottom, top);
  Html drawing = text_at(0, 12, "start", y.label) + text_at((left + right) / 2, bottom + 36, "middle", x.label);
  for (int tick = 0; tick <= up.ticks; ++tick) {
    const double value = up.low + tick * up.step;
    drawing += rule(left, up.pixel(value), right, up.pixel(value), "#e3e7ec") +
               text_at(left - 6, up.pixel(value) + 4, "end", value == 0 ? "0" : sim::spoken_figure(y.unit, value));
  }
  for (int tick = 0; tick <= across.ticks; ++tick) {
    const double value = across.low + tick * across.step;
    drawing += rule(across.pixel(value), bottom, across.pixel(value), bottom + 4, "#8a94a0") +
               text_at(across.pixel(value), bottom + 17, "middle",
                       value == 0                                ? "0"
                       : x.unit == "_s" && value == year.value() ? "1 year"
                                                                 : sim::spoken_figure(x.unit, value));
  }
  Html legend;
  for (std::size_t inked = 0; const Curve& curve : curves) {
    const char* ink = curve.style == Curve::Style::faint_dots ? faint_colour : colour(inked++);
    drawing += draw(curve, ink, across, up);
    if (curves.size() > 1 && !curve.points.empty()) legend += legend_entry(ink, curve.label);
  }
  return as_figure(title, bottom + 42, point_names(curves, across, up) + drawing, legend, width);
}

}  // namespace racktwin::plan
