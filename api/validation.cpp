#include <fmt/core.h>

#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "api/access.hpp"
#include "calibrate/validation/scores.hpp"
#include "core/arithmetic.hpp"
#include "core/json.hpp"
#include "plan/processes/workers.hpp"
#include "racktwin/calibration.hpp"

namespace racktwin {
namespace {

/// The rows are dealt to a number of children that does not depend on the workers, so that no figure does.
constexpr int scoring_children = 16;

core::Json encoded(const calibrate::Scored& row) {
  if (!row.prediction) return row.refusal;
  const auto [value, fits, low, high] = *row.prediction;
  return std::isnan(low) ? core::Json::array({value, fits}) : core::Json::array({value, fits, low, high});
}

calibrate::Scored decoded(const core::Json& sent, const calibrate::Measurement& row) {
  if (sent.is_string()) return {.row = &row, .refusal = sent};
  if (sent.size() == 2) return {&row, calibrate::Predicted{sent[0], sent[1]}};
  return {&row, calibrate::Predicted{sent[0], sent[1], sent[2], sent[3]}};
}

std::vector<calibrate::Scored> score_rows(const std::vector<calibrate::Measurement>& rows, int workers) {
  const int count = core::count_of(rows);
  const int children = std::min(count, scoring_children);
  const auto score_share = [&](int first) {
    core::Json sent;
    for (int row = first; row < count; row += children) sent.push_back(encoded(calibrate::score(rows[row])));
    return core::to_text(sent, -1);
  };

  std::vector<calibrate::Scored> scored(count);
  plan::run_in_workers(core::sequence(children), workers, score_share, [&](int first, const plan::TaskResult& result) {
    if (!result.failure.empty()) throw std::runtime_error(result.failure);
    const core::Json sent = core::Json::parse(result.output);
    for (int row = first; row < count; row += children) scored[row] = decoded(sent[row / children], rows[row]);
  });
  return scored;
}

TableErrors errors_of(const calibrate::MeasuredTable& table, const std::vector<calibrate::Scored>& scored) {
  const calibrate::TableScore score = calibrate::score_table(scored);
  TableErrors errors{.file = table.file,
                     .figure = table.figure,
                     .rows = core::count_of(scored),
                     .typical = score.typical,
                     .worst = score.worst,
                     .regret = score.regret,
                     .covered = score.covered,
                     .fit = score.fit,
                     .caught = score.caught};
  for (const auto& [source, rows, refused, median, p90, bias] : score.sources)
    errors.sources.push_back({source, rows, refused, median, p90, bias});
  for (const calibrate::Scored& row : scored) {
    if (!row.prediction) errors.refusals.push_back(row.row->id + ": " + row.refusal);
  }
  return errors;
}

/// An infinite error is null.
core::Json as_json(const TableErrors& errors, const std::vector<calibrate::Scored>& scored) {
  core::Json table{{"file", errors.file}, {"figure", errors.figure}, {"refused", errors.refusals.size()}};
  for (const auto& [key, figure] : {std::pair{"typical", errors.typical},
                                    {"worst", errors.worst},
                                    {"regret", errors.regret},
                                    {"covered", errors.covered},
                                    {"fit", errors.fit},
                                    {"caught", errors.caught}}) {
    if (figure) table[key] = *figure;
  }

  table["sources"] = core::Json::array();
  for (const auto& [source, rows, refused, median, p90, bias] : errors.sources) {
    table["sources"].push_back({{"source", source},
                                {"rows", rows},
                                {"refused", refused},
                                {"median_error", median},
                                {"p90_error", p90},
                                {"bias", bias}});
  }
  for (const calibrate::Scored& each : scored) {
    core::Json& row = table["rows"].emplace_back(
        core::Json{{"id", each.row->id}, {"source", each.row->source}, {"measured", each.row->measured}});
    if (each.prediction) {
      row.update(
          {{"predicted", each.prediction->value}, {"error", each.error()}, {"fits_memory", each.prediction->fits}});
    } else {
      row["refusal"] = each.refusal;
    }
  }
  return table;
}

/// A fault of the options would refuse every row, and is no error of the model's.
Overrides checked_overrides(const ValidationOptions& options) {
  Overrides overrides = options.overrides;
  if (options.profile.empty()) return overrides;

  overrides.push_back("cluster.calibration=" + std::filesystem::absolute(options.profile).string());
  core::Node probe;
  core::assign(probe, overrides.back());
  std::ignore = sim::resolve_scenario(probe);
  return overrides;
}

}  // namespace

Validation validate(const Catalog& catalog, const ValidationOptions& options) {
  return api::calling(catalog, {}, [&] {
    api::require_at_least("--jobs", options.workers, 1);
    const Overrides overrides = checked_overrides(options);
    std::vector<calibrate::MeasuredTable> tables;
    for (const std::string& path : options.tables) tables.push_back(calibrate::read_measured_table(path, overrides));

    Validation validation;
    core::Json report{{"calibration", options.profile.empty() ? "catalog" : options.profile},
                      {"tables", core::Json::array()}};
    for (const calibrate::MeasuredTable& table : tables) {
      const auto scored = score_rows(table.rows, options.workers);
      const TableErrors& errors = validation.tables.emplace_back(errors_of(table, scored));
      if (errors.refusals.size() == scored.size())
        throw core::InputError({table.file}, "no row can be scored; the first is " + errors.refusals.front());
      report["tables"].push_back(as_json(errors, scored));
    }
    validation.json = core::to_text(report);
    return validation;
  });
}

}  // namespace racktwin
