#pragma once

#include <string>
#include <vector>

#include "power/series_source.hpp"

namespace racktwin::power {

/// A file's series, and how it was read.
struct GridFile {
  core::Series series;  // In g/kWh, or in its currency for each MWh.
  std::string column;
  std::string currency;  // Of prices.
  std::vector<std::string> assumptions;
};

[[nodiscard]] GridFile read_carbon(const SeriesSource& source);
[[nodiscard]] GridFile read_prices(const SeriesSource& source);

}  // namespace racktwin::power
