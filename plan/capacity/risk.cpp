#include "plan/capacity/risk.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numbers>

#include "core/statistics.hpp"
#include "plan/figures.hpp"

namespace racktwin::plan {

double ErrorBand::chance_within(double factor) const {
  const double edge = std::abs(std::log(factor < 1 ? low : high));
  if (edge == 0) return factor < 1 ? 0 : 1;
  return std::erfc(-std::log(factor) / edge * core::normal_quantile(0.95) / std::numbers::sqrt2) / 2;
}

double ErrorBand::factor_at(double chance) const {
  return std::pow(chance < 0.5 ? low : high, std::abs(core::normal_quantile(chance)) / core::normal_quantile(0.95));
}

ErrorBand band_of(const core::Json& summary) {
  ErrorBand band;
  for (const core::Json& job : summary.at("jobs")) {
    const double step = figure_at(job, "step_time_s").value_or(1);
    band.low = std::min(band.low, figure_at(job, "step_time_band_s.low").value_or(step) / step);
    band.high = std::max(band.high, figure_at(job, "step_time_band_s.high").value_or(step) / step);
  }
  return band;
}

}  // namespace racktwin::plan
