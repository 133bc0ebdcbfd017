#include "core/time_column.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace racktwin::core {
namespace {

bool stands_for_no_time(const std::string& cell) {
  static const std::set<std::string> words{"",    "unknown", "none", "null",      "nan",     "nat",
                                           "n/a", "na",      "-",    "unlimited", "invalid", "partition_limit"};
  return (cell.empty() || std::isdigit(static_cast<unsigned char>(cell.front())) == 0) && words.contains(lower(cell));
}

bool holds_plain_numbers(const Table& table, int column) {
  return std::ranges::all_of(table.rows, [&](const Row& row) {
    const std::string& cell = row.at(column);
    return stands_for_no_time(cell) ||
           (cell.find_first_not_of("0123456789.,' eE+", cell.starts_with('-') ? 1 : 0) == std::string::npos &&
            !(std::ranges::count(cell, '.') == 2 && parse_stamp(cell, {})));
  });
}

TimeColumn scaled_numbers(const Table& table, int column, Seconds unit) {
  Table alone{table.file, table.separator, {table.header.line, {table.header.at(column)}}};
  alone.rows.reserve(table.rows.size());
  for (const Row& row : table.rows)
    alone.rows.push_back({row.line, {stands_for_no_time(row.at(column)) ? "" : row.at(column)}});
  TimeColumn times;
  times.reserve(table.rows.size());
  for (const auto& number : alone.numbers(0)) times.push_back(number ? std::optional(*number * unit) : std::nullopt);
  return times;
}

Seconds parse_length(const std::string& cell, Seconds unit) {
  if (const auto number = to_number(cell)) return *number * unit;
  if (!contains(cell, ":")) return parse<Seconds>(cell);
  const auto days_end = cell.find_first_of("-d");
  const auto parts = split(days_end == std::string::npos ? cell : cell.substr(cell.find_last_of("- ") + 1), ':');
  double seconds = 0;
  for (const auto& part : parts) seconds = 60 * seconds + parse_number(part);
  if (parts.size() > 3 || (days_end != std::string::npos && parts.size() < 3))
    throw ValueError("is not a length of time; write it like 1-02:30:00");
  return Seconds(seconds) + (days_end == std::string::npos ? 0 : parse_number(cell.substr(0, days_end))) * day;
}

/// The row that cannot be read in this order, if there is one.
const Row* read_dates(const Table& table, int column, DateOrder order, TimeColumn& times, const Row*& ambiguous) {
  times.clear();
  for (const Row& row : table.rows) {
    const auto stamp = stands_for_no_time(row.at(column)) ? std::nullopt : parse_stamp(row.at(column), order);
    if (!stamp && !stands_for_no_time(row.at(column))) return &row;
    times.push_back(stamp ? std::optional(stamp->wall_clock - stamp->offset.value_or(Seconds{})) : std::nullopt);
    if (stamp && stamp->order_matters && ambiguous == nullptr) ambiguous = &row;
  }
  return nullptr;
}

std::vector<TimeColumn> dates_in(const Table& table, const std::vector<int>& columns, std::optional<DateOrder> stated) {
  std::vector<std::vector<TimeColumn>> readings;
  const Row* ambiguous = nullptr;
  Diagnostic fault;
  for (const DateOrder order : {DateOrder::day_first, DateOrder::month_first}) {
    if (order != stated.value_or(order) || (!readings.empty() && ambiguous == nullptr)) continue;
    auto& reading = readings.emplace_back();
    for (const int column : columns) {
      const Row* bad = read_dates(table, column, order, reading.emplace_back(), ambiguous);
      if (bad == nullptr) continue;
      if (bad->line > fault.where.line)
        fault = {{table.file, bad->line},
                 "",
                 fmt::format("'{}' under '{}' is not a date and time; write it like 2025-03-01T08:00:00",
                             bad->at(column), table.header.at(column))};
      readings.pop_back();
      break;
    }
  }
  if (readings.empty()) throw InputError({fault});
  if (readings.front() == readings.back()) return std::move(readings.front());
  throw InputError({table.file, ambiguous->line},
                   "its dates could have the day or the month first; set date_order to day-first or month-first");
}

/// Seconds, unless the times would then span decades or lie in the far future.
Seconds likely_unit(const TimeColumn& times) {
  Seconds first(HUGE_VAL), last(-HUGE_VAL);
  for (const auto& time : times)
    std::tie(first, last) = std::pair(std::min(first, time.value_or(first)), std::max(last, time.value_or(last)));
  double unit = 1;
  while (unit > 2e-9 && ((last - first) * unit > 30 * year || last * unit > 130 * year)) unit /= 1000;
  return Seconds(unit);
}

}  // namespace

std::pair<std::string, std::optional<Seconds>> split_time_unit(const std::string& header) {
  static const std::map<std::string, double> units{{"ns", 1e-9},  {"us", 1e-6},    {"ms", 1e-3},   {"s", 1},
                                                   {"sec", 1},    {"secs", 1},     {"seconds", 1}, {"min", 60},
                                                   {"mins", 60},  {"minutes", 60}, {"h", 3600},    {"hr", 3600},
                                                   {"hrs", 3600}, {"hours", 3600}, {"days", 86400}};
  const std::string plain = plain_words(replace_all(header, "µ", "u"));
  const auto space = plain.rfind(' ');
  const auto unit = space == std::string::npos ? units.end() : units.find(plain.substr(space + 1));
  if (unit != units.end()) return {plain.substr(0, space), Seconds(unit->second)};
  return {plain, plain == "timelimitraw" ? std::optional(Seconds(60)) : std::nullopt};
}

TimeColumn read_lengths(const Table& table, int column) {
  const Seconds unit = split_time_unit(table.header.at(column)).second.value_or(Seconds(1));
  const bool plain = holds_plain_numbers(table, column);
  TimeColumn lengths = plain ? scaled_numbers(table, column, unit) : TimeColumn(table.rows.size());
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    const std::string& cell = table.rows[i].at(column);
    try {
      if (!plain && !stands_for_no_time(cell)) lengths[i] = parse_length(cell, unit);
      if (lengths[i] > 100 * year)
        throw ValueError("is over 100 years; put the column's unit in its header, as in duration_ms");
    } catch (const ValueError& error) {
      throw InputError({table.file, table.rows[i].line},
                       fmt::format("'{}' under '{}': {}", cell, table.header.at(column), error.what()));
    }
  }
  return lengths;
}

Moments read_moments(const Table& table, const std::vector<int>& columns, std::optional<Seconds> unit,
                     std::optional<DateOrder> order, std::vector<std::string>& assumptions) {
  if (!holds_plain_numbers(table, columns.front())) return {dates_in(table, columns, order), true};
  const std::string& header = table.header.at(columns.front());
  if (!unit) unit = split_time_unit(header).second;
  if (!unit) {
    const TimeColumn numbers = scaled_numbers(table, columns.front(), Seconds(1));
    // Spreadsheets count days from 1900, which puts this century between 36,500 and 73,000.
    const auto is_serial = [](const std::optional<Seconds>& time) {
      return !time || (time->value() > 36'500 && time->value() < 73'000);
    };
    if (std::ranges::all_of(numbers, is_serial) && std::ranges::any_of(numbers, [](const auto& time) {
          return time && time->value() != std::floor(time->value());
        }))
      throw InputError(
          {table.file, table.header.line},
          fmt::format("'{}' may hold a spreadsheet's day numbers; save them as dates, or set time_unit to 1 day or 1 s",
                      header));
    unit = likely_unit(numbers);
    if (*unit < Seconds(1))
      assumptions.push_back(
          fmt::format("'{}' is too large for seconds, and is read in units of {}; set time_unit if that is wrong",
                      header, write_quantity(unit->value(), Seconds::dimension)));
  }
  Moments moments;
  for (const int column : columns)
    moments.columns.push_back(
        scaled_numbers(table, column, split_time_unit(table.header.at(column)).second.value_or(*unit)));
  return moments;
}

}  // namespace racktwin::core
