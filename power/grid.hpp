#pragma once

#include <optional>
#include <string>
#include <vector>

#include "power/series_source.hpp"

namespace racktwin::power {

struct Carbon {
  std::string name;
  SeriesSource source;
  std::optional<CarbonIntensity> intensity;
  std::optional<double> carbon_free_share;
  core::Series series;  // In g/kWh; set by `load`.
};

/// Hours of the day with a price of their own.
struct TariffPeriod {
  double from_hour = 0;
  double to_hour = 24;
  EnergyPrice price;
  bool weekdays_only = false;
  std::vector<int> months;
};

struct Price {
  std::string name;
  SeriesSource source;
  std::optional<EnergyPrice> rate;
  std::vector<TariffPeriod> periods;
  core::Series series;  // In dollars for each MWh; set by `load`.

  [[nodiscard]] core::Series::Piece at(core::Instant time) const;
};

struct Grid {
  Carbon carbon;
  Price price;
  PowerPrice demand_charge;
  double contracted_share = 0;
};

void declare(core::Settings& settings, Carbon& carbon);
void declare(core::Settings& settings, TariffPeriod& period);
void declare(core::Settings& settings, Price& price);
void declare(core::Settings& settings, Grid& grid);

/// Each fills in the series, and returns what it had to assume.
std::vector<std::string> load(Carbon& carbon);
std::vector<std::string> load(Price& price, core::ExchangeRates& rates);

}  // namespace racktwin::power
