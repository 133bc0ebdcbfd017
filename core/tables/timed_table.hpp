#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/series.hpp"
#include "core/tables/table.hpp"

namespace racktwin::core {

/// What a user can say about a series where its file does not.
struct SeriesHints {
  std::string column;
  std::string unit;
  std::string time_zone;
  std::optional<DateOrder> date_order;
  std::string rows;  // As `pick_rows` takes it.
};

/// A table whose rows have times: the one reader behind every carbon, price and weather export.
struct TimedTable {
  Table table;
  std::vector<int> time_columns;
  std::vector<std::optional<Instant>> times;  // Nothing for the hour that daylight saving skips.
  bool are_ends = false;                      // Each time closes the interval that its row is about.
  bool has_unclear_zone = false;  // The times were taken as UTC, though their header says that they are local.
  std::vector<std::string> assumptions;

  /// The column by its intervals' starts, without missing values and repeats. Two values for one time are an
  /// InputError.
  [[nodiscard]] Series series(int column) const;
  /// Columns other than the times that hold numbers, with or without a unit.
  [[nodiscard]] std::vector<int> figure_columns() const;
  /// Those of them whose numbers are plain, unless none are.
  [[nodiscard]] std::vector<int> numeric_columns() const;
};

/// `time_header` chooses among several columns of times.
[[nodiscard]] TimedTable parse_timed_table(const std::string& text, const std::string& file, const SeriesHints& hints,
                                           const std::string& time_header = "");

}  // namespace racktwin::core
