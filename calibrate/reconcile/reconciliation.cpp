#include "calibrate/reconcile/reconciliation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "calibrate/reconcile/findings.hpp"
#include "core/spoken.hpp"
#include "core/text.hpp"

namespace racktwin::calibrate {
namespace {

constexpr std::size_t points_to_draw = 300;

/// With means over equal numbers of points, for a chart.
core::Json measure_json(const PairedMeasure& measure) {
  const auto mean = [&](double PairedPoint::*figure, std::size_t first, std::size_t end) {
    double sum = 0;
    for (std::size_t index = first; index < end; ++index) sum += measure.points[index].*figure;
    return sum / static_cast<double>(end - first);
  };
  const std::size_t count = measure.points.size();
  core::Json json{{"name", measure.name},
                  {"of", measure.name == "power" ? core::name_of(measure.gauge) : measure.name},
                  {"unit", measure.unit},
                  {"points", count},
                  {"measured", mean(&PairedPoint::measured, 0, count)},
                  {"simulated", mean(&PairedPoint::simulated, 0, count)},
                  {"error", measure.error()}};

  const std::size_t drawn = std::min(count, points_to_draw);
  for (const auto& [key, figure] : {std::pair{"at", &PairedPoint::at},
                                    {"measured", &PairedPoint::measured},
                                    {"simulated", &PairedPoint::simulated}}) {
    for (std::size_t part = 0; part < drawn; ++part)
      json["series"][key].push_back(mean(figure, part * count / drawn, (part + 1) * count / drawn));
  }
  return json;
}

std::string verdict_on(const std::vector<PairedMeasure>& measures, std::size_t findings) {
  core::Names errors;
  for (const PairedMeasure& measure : measures) {
    if (measure.name != "wait" || measures.size() == 1)
      errors.push_back(
          fmt::format("{} in {}", core::percent(measure.error()), core::replace_all(measure.name, "_", " ")));
  }
  return fmt::format("The twin is off by {}. {}", core::join(errors, ", "),
                     findings == 0 ? "No fault or drift was found."
                                   : core::counted(static_cast<long long>(findings), "finding") + ".");
}

}  // namespace

core::Json reconcile(const sim::Scenario& scenario, const Telemetry& telemetry, std::optional<Gauge> meter,
                     const Calibration* fit) {
  core::Names warnings = scenario.warnings;
  warnings.insert(warnings.end(), telemetry.assumptions.begin(), telemetry.assumptions.end());
  const std::vector<PairedMeasure> measures = pair_measures(scenario, telemetry, meter, warnings);
  if (measures.empty())
    throw core::ValueError(
        warnings.empty() ? "nothing measured can be set beside the scenario; give telemetry, or a job log with starts"
                         : "nothing measured can be set beside the scenario: " + warnings.back());
  const std::vector<Finding> findings = find_faults(scenario, telemetry, measures);

  core::Json summary{{"format_version", sim::format_version},
                     {"name", scenario.name},
                     {"start", core::to_iso(scenario.start_time())},
                     {"verdict", verdict_on(measures, findings.size())},
                     {"measures", core::Json::array()},
                     {"findings", core::Json::array()}};
  for (const PairedMeasure& measure : measures) summary["measures"].push_back(measure_json(measure));
  for (const auto& [kind, where, since, text] : findings) {
    summary["findings"].push_back({{"kind", kind},
                                   {"where", where},
                                   {"since_s", since.value()},
                                   {"since", core::to_iso(scenario.start_time() + since)},
                                   {"text", text}});
  }

  for (const StageReport& stage : fit != nullptr ? fit->stages : std::vector<StageReport>{}) {
    core::Json& listed = summary["fits"].emplace_back(core::Json{{"name", stage.name},
                                                                 {"points", stage.points},
                                                                 {"held_out", stage.held_out},
                                                                 {"error_before", stage.before},
                                                                 {"error_after", stage.after},
                                                                 {"parameters", core::Json::object()}});
    for (const FittedParameter& fitted : stage.fitted)
      listed["parameters"][fitted.key] = {{"before", fitted.before}, {"after", fitted.after}};
  }
  if (fit != nullptr) warnings.insert(warnings.end(), fit->warnings.begin(), fit->warnings.end());
  summary["warnings"] = warnings;
  return summary;
}

}  // namespace racktwin::calibrate
