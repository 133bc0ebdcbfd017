#pragma once

#include <string>
#include <vector>

#include "power/air.hpp"
#include "power/series_source.hpp"

namespace racktwin::power {

/// Temperatures in °C, and pressure in pascals.
struct WeatherSeries {
  core::Series dry_bulb;
  core::Series dew_point;
  core::Series pressure{sea_level_pa};
  bool typical_year = false;  // Dated 1970, and meant for any year.
  std::vector<std::string> assumptions;
};

/// EPW, Open-Meteo JSON or a table, told apart by content.
[[nodiscard]] WeatherSeries read_weather(const SeriesSource& source);

}  // namespace racktwin::power
