#pragma once

#include <optional>
#include <vector>

#include "core/quantity.hpp"

namespace racktwin::plan {

struct Booking {
  int gpus = 0;
  Seconds length;
};

/// When each starts on a cluster of so many GPUs, the widest first and each as early as it can. Nothing for one that
/// would not end within a year.
[[nodiscard]] std::vector<std::optional<Seconds>> timetable_of(const std::vector<Booking>& bookings, int gpus);

}  // namespace racktwin::plan
