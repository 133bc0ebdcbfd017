#include "calibrate/validation/catalog_fit.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "api/access.hpp"
#include "core/arithmetic.hpp"
#include "core/json.hpp"
#include "core/outputs/output_folder.hpp"
#include "core/settings/flag.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "plan/processes/workers.hpp"
#include "racktwin/calibration.hpp"

namespace racktwin {
namespace {

constexpr int iterations_without_a_source = 3;

using RowsBySource = std::map<std::string, std::vector<int>>;

double median_error(const std::vector<double>& residuals, const std::vector<int>& rows) {
  std::vector<double> sizes(rows.size());
  std::ranges::transform(rows, sizes.begin(), [&](int row) { return std::abs(std::expm1(residuals[row])); });
  return core::quantile(sizes, 0.5);
}

/// Of measured over predicted, with each source weighted equally.
double ratio_at(double share, const std::vector<double>& residuals, const RowsBySource& sources) {
  std::vector<std::pair<double, double>> weighted;
  for (const auto& [source, rows] : sources) {
    for (const int row : rows) weighted.emplace_back(std::exp(-residuals[row]), 1.0 / core::count_of(rows));
  }
  std::ranges::sort(weighted);

  double left = share * core::count_of(sources);
  for (const auto& [ratio, weight] : weighted) {
    if ((left -= weight) <= 0) return ratio;
  }
  return weighted.back().first;
}

core::Json as_json(const CatalogFitResult& result) {
  core::Json report{{"rows_left_aside", result.rows_left_aside}};
  for (const auto& [entries, key, before, after] : result.constants)
    report["constants"].push_back({{"entries", entries}, {"key", key}, {"before", before}, {"after", after}});
  for (const auto& [source, rows, before, after, left_out] : result.sources) {
    report["sources"].push_back({{"source", source}, {"rows", rows}, {"error_before", before}, {"error_after", after}});
    if (left_out) report["sources"].back()["error_left_out"] = *left_out;
  }
  if (result.band_low) report["band"] = {{"low", *result.band_low}, {"high", *result.band_high}};
  return report;
}

void score_fit(const calibrate::CatalogFit& fit, const calibrate::Values& fitted, bool leaves_sources_out,
               CatalogFitResult& result) {
  RowsBySource sources;
  for (int row = 0; row < core::count_of(fit.rows()); ++row) sources[fit.rows()[row].source].push_back(row);
  const auto before = fit.residuals(fit.start());
  const auto after = fitted == fit.start() ? before : fit.residuals(fitted);
  const auto unseen =
      leaves_sources_out ? fit.left_out_residuals(fitted, iterations_without_a_source) : std::vector<double>{};

  for (const auto& [source, rows] : sources) {
    result.sources.push_back({source, core::count_of(rows), median_error(before, rows), median_error(after, rows)});
    if (leaves_sources_out) result.sources.back().left_out = median_error(unseen, rows);
  }
  if (leaves_sources_out) {
    result.band_low = ratio_at(0.05, unseen, sources);
    result.band_high = ratio_at(0.95, unseen, sources);
  }

  core::Json report = as_json(result);
  for (std::size_t i = 0; i < after.size(); ++i) {
    const calibrate::Measurement& row = fit.rows()[i];
    report["rows"].push_back({{"id", row.id},
                              {"source", row.source},
                              {"measured", row.measured},
                              {"predicted", row.measured * std::exp(after[i])}});
    if (leaves_sources_out) report["rows"].back()["left_out"] = row.measured * std::exp(unseen[i]);
  }
  result.json = core::to_text(report);
}

}  // namespace

CatalogFitResult fit_catalog(const Catalog& catalog, const CatalogFitOptions& options) {
  return api::calling(catalog, {}, [&] {
    api::require_at_least("--jobs", options.workers, 1);
    api::require_at_least("--iterations", options.iterations, 0);
    const auto constants = core::for_flag("STAGE", [&] { return calibrate::constants_of(options.stage); });
    std::vector<calibrate::Measurement> rows;
    for (const std::string& path : options.tables)
      std::ranges::move(calibrate::read_measured_table(path, {}).rows, std::back_inserter(rows));

    const auto tabulate = [&](int count, const auto& value_at) {
      return plan::tabulate_in_workers(count, options.workers, value_at);
    };
    const calibrate::CatalogFit fit(constants, rows, api::Access::shelf(catalog), tabulate);
    if (fit.rows().empty()) throw core::ValueError("no row can be fitted; `racktwin validate` says why");
    if (!options.folder.empty())
      core::check_replaceable(options.folder, core::FolderKind::catalog, core::Inputs::so_far());

    const calibrate::Values fitted = fit.fit(options.iterations);
    CatalogFitResult result{.rows_left_aside = core::count_of(rows) - core::count_of(fit.rows())};
    for (std::size_t i = 0; i < constants.size(); ++i)
      result.constants.push_back({core::join(constants[i].entries, ", "), constants[i].key, fit.start()[i], fitted[i]});
    score_fit(fit, fitted, options.leaves_sources_out, result);

    core::Files files = calibrate::entries_with(constants, fitted);
    files.emplace_back("fit.json", result.json);
    if (!options.folder.empty()) core::write_folder(options.folder, core::FolderKind::catalog, files);
    return result;
  });
}

}  // namespace racktwin
