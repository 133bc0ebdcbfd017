#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/calendar.hpp"
#include "core/table.hpp"

namespace racktwin::core {

/// Columns of times in a log. A column of -1 has no values, and neither have words such as Unknown and UNLIMITED.

using TimeColumn = std::vector<std::optional<Seconds>>;

/// "Run time (h)" gives "run time" and an hour.
[[nodiscard]] std::pair<std::string, std::optional<Seconds>> split_time_unit(const std::string& header);

/// Numbers in the header's unit or else seconds, quantities such as "3 h", or Slurm's [DAYS-][HH:]MM:SS.
[[nodiscard]] TimeColumn read_lengths(const Table& table, int column);

struct Moments {
  std::vector<TimeColumn> columns;
  bool are_dates = false;
};

/// Dates, in UTC unless they say otherwise, or numbers from any origin. Adds what it had to assume to `assumptions`.
[[nodiscard]] Moments read_moments(const Table& table, const std::vector<int>& columns, std::optional<Seconds> unit,
                                   std::optional<DateOrder> order, std::vector<std::string>& assumptions);

}  // namespace racktwin::core
