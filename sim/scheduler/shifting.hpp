#pragma once

#include <vector>

#include "sim/scenario/scenario.hpp"

namespace racktwin::sim {

struct Window {
  Seconds from;
  Seconds to;
};

struct ShiftPlan {
  std::vector<Window> windows;  // In order. A job that is not done by the end of the last one just goes on.
  double cost = 0;              // The forecast signal, integrated over them.
};

/// When, between `now` and `latest_end`, a job of this length meets the least of the site's carbon intensity or price.
/// Times count from `start`. Of equal plans it gives the earliest.
[[nodiscard]] ShiftPlan plan_shift(const power::Grid& grid, const Shifting& rules, core::Instant start, Seconds now,
                                   Seconds latest_end, Seconds length, Seconds restart);

}  // namespace racktwin::sim
