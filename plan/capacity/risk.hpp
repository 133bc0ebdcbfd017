#pragma once

#include "core/json.hpp"

namespace racktwin::plan {

/// Real time over predicted time. Its logarithm is taken to be normal on each side of 0, with the band's ends as its
/// 5th and 95th percentiles.
struct ErrorBand {
  double low = 1;
  double high = 1;

  [[nodiscard]] double chance_within(double factor) const;
  [[nodiscard]] double factor_at(double chance) const;
};

/// The widest of the jobs' bands.
[[nodiscard]] ErrorBand band_of(const core::Json& summary);

}  // namespace racktwin::plan
