#include "core/tables/timed_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "core/arithmetic.hpp"
#include "core/statistics.hpp"
#include "core/tables/cell.hpp"
#include "core/tables/row_stamps.hpp"
#include "core/tables/time_headers.hpp"
#include "core/text.hpp"

namespace racktwin::core {
namespace {

using Instants = std::vector<std::optional<Instant>>;

bool is_stamp(const std::string& cell) {
  return cell.size() >= 6 && (parse_stamp(cell, DateOrder::day_first) || parse_stamp(cell, DateOrder::month_first));
}

bool is_data(const Row& row) {
  // A title such as "Exported, 2024-03-01" has a date too, but no figure and no empty place for one.
  if (std::ranges::none_of(row.cells, is_stamp)) return false;
  return std::ranges::any_of(row.cells, [](const std::string& cell) { return split_figure(cell) && !is_stamp(cell); });
}

/// Of several times, one whose zone is known, then the start of the interval, then one in UTC. A clock tells more than
/// a day or a month.
int best_time_column(const TimedTable& timed) {
  return std::ranges::max(timed.time_columns, {}, [&](int column) {
    const std::string& header = timed.table.header.at(column);
    const std::string& cell = timed.table.rows.front().at(column);
    const auto stamp = parse_stamp(cell, DateOrder::day_first);

    const bool has_clock = contains(cell, ":") || to_number(cell);
    const bool is_interval = marks_starts(header) || marks_ends(header);
    const bool has_zone = !zone_in(header).empty() || (is_interval && stamp && stamp->offset);
    return std::tuple(has_zone, !marks_ends(header), zone_in(header) == "UTC", has_clock, cell.size() >= 10);
  });
}

/// The zone of the stamps that state no offset. A header's own offset is exact, so it comes before the user's zone.
std::string zone_of(const RowStamps& written, const SeriesHints& hints, TimedTable& timed) {
  std::string stated = zone_in(written.header);
  const bool is_exact = !stated.empty() && !contains(stated, "/");
  if (!hints.time_zone.empty() && !is_exact) return hints.time_zone;
  if (!stated.empty()) return stated;
  if (const Market market = market_of(timed.table); !market.zone.empty()) return market.zone;

  if (!std::ranges::all_of(written.stamps, [](const Stamp& stamp) { return stamp.offset.has_value(); })) {
    timed.assumptions.push_back(timed.table.file +
                                " names no time zone, so UTC was assumed; set time_zone if it is local time");
    timed.has_unclear_zone = names_an_unclear_zone(written.header);
  }
  return "UTC";
}

/// Each stamp is read under the rule that held `early` before it.
Instants instants_of(const std::vector<Stamp>& stamps, const std::string& zone, Seconds early) {
  const bool descending = stamps.back().wall_clock < stamps.front().wall_clock;
  std::set<Seconds> repeated;
  Instants times;
  for (const Stamp& stamp : stamps) {
    if (stamp.offset || zone == "UTC") {
      times.emplace_back(stamp.wall_clock - stamp.offset.value_or(Seconds{}));
      continue;
    }
    const auto instants = instants_at(stamp.wall_clock - early, zone);
    const bool later = instants.size() == 2 && repeated.insert(stamp.wall_clock).second == descending;
    times.emplace_back();
    if (!instants.empty()) times.back() = instants[later ? 1 : 0] + early;
  }
  return times;
}

std::vector<Instant> distinct(const Instants& times) {
  std::set<Instant> found;
  for (const auto& time : times) {
    if (time) found.insert(*time);
  }
  return {found.begin(), found.end()};
}

/// The interval that ends as the clocks change is stamped with the new time by some, and with the old by those who
/// count hours ending. The wrong reading loses an interval.
Instants instants_of_ends(const std::vector<Stamp>& stamps, const std::string& zone) {
  Instants by_new_time = instants_of(stamps, zone, {});
  Instants by_old_time = instants_of(stamps, zone, Seconds(1));
  return distinct(by_old_time).size() > distinct(by_new_time).size() ? by_old_time : by_new_time;
}

/// An interval starts where the one before it ends, unless rows are missing there. The step may change along the way.
Instants starts_of(Instants times) {
  const std::vector<Instant> ends = distinct(times);
  if (ends.size() < 2) return times;
  std::vector<double> gaps;  // The one at `i` follows `ends[i]`.
  for (std::size_t i = 1; i < ends.size(); ++i) gaps.push_back((ends[i] - ends[i - 1]).value());
  const double usual = quantile(gaps, 0.25);
  const auto gap_at = [&](int i) { return i >= 0 && i < count_of(gaps) ? gaps[i] : usual; };

  for (auto& time : times) {
    if (!time) continue;
    const int at = static_cast<int>(std::ranges::lower_bound(ends, *time) - ends.begin());
    const double before = gap_at(std::max(at - 1, 0));
    const double around = std::max({gap_at(at > 0 ? at - 2 : 1), gap_at(std::max(at, 1)), usual});
    *time -= Seconds(before > 1.5 * around ? around : before);
  }
  return times;
}

/// Why two rows may share a time.
std::string remedy_for_repeat(const TimedTable& timed, const Row& one, const Row& other, int values) {
  for (int column = 0; column < count_of(timed.table.header.cells); ++column) {
    const std::string& header = timed.table.header.at(column);
    if (column == values || one.at(column) == other.at(column)) continue;
    if (contains(lower(header), "period") || contains(lower(header), "interval"))
      return fmt::format("'{}' is not read as a time of day, so write the times like 2024-01-31T13:00Z", header);
  }
  return "keep one zone or node to a file, and set time_zone if the times are local";
}

void drop_superseded_rows(Table& table) {
  for (int column = 0; column < count_of(table.header.cells); ++column) {
    if (!contains(plain_words(table.header.at(column)), "is current")) continue;
    std::erase_if(table.rows,
                  [&](const Row& row) { return lower(row.at(column)) == "false" || row.at(column) == "0"; });
  }
}

/// Rows at the end with no time, such as a total or a copyright line, are not part of the series.
void drop_footer(Table& table) {
  while (!table.rows.empty() && std::ranges::none_of(table.rows.back().cells, is_stamp) &&
         table.rows.back().at(0).find_first_of("0123456789") != 0) {
    table.rows.pop_back();
  }
}

/// Writes the day numbers of a spreadsheet as dates, under the first header that speaks of time and stands above one.
void spell_day_numbers(Table& table) {
  const auto time_in = [](const std::string& cell) {
    return spreadsheet_time(to_number(replace_all(cell, ",", ".")).value_or(0));
  };
  const auto speaks_of_time = [](const std::string& header) {
    return std::ranges::any_of(std::array{"date", "time", "day", "month", "datum", "zeit"},
                               [&](const char* word) { return contains(lower(header), word); });
  };
  for (int above = 0; above + 1 < std::min(count_of(table.rows), 100); ++above) {
    for (int column = 0; column < count_of(table.rows[above].cells); ++column) {
      if (!speaks_of_time(table.rows[above].at(column)) || !time_in(table.rows[above + 1].at(column))) continue;
      for (Row& row : table.rows) {
        if (const auto time = time_in(row.at(column))) row.cells[column] = replace_all(to_iso(*time), "Z", "");
      }
      return;
    }
  }
}

/// A series can open with rows whose values are missing. They have times, so they are data and not the header.
Table parse_from_first_time(const std::string& text, const std::string& file) {
  Table table = split_table(text, file);
  const auto last = table.rows.begin() + std::min(count_of(table.rows), 100'000);
  if (std::none_of(table.rows.begin(), last, is_data)) spell_day_numbers(table);
  auto first = std::find_if(table.rows.begin(), last, is_data);
  if (first == last) return {.file = file};
  while (first != table.rows.begin() && std::ranges::any_of(std::prev(first)->cells, is_stamp)) --first;
  take_header(table, first);
  return table;
}

}  // namespace

TimedTable parse_timed_table(const std::string& text, const std::string& file, const SeriesHints& hints,
                             const std::string& time_header) {
  TimedTable timed{.table = parse_from_first_time(text, file)};
  Table& table = timed.table;
  pick_rows(table, hints.rows);
  drop_superseded_rows(table);
  drop_footer(table);
  if (table.rows.empty()) {
    throw InputError(
        {file},
        "has no row with a date and a number; give a header such as time,value and rows such as 2024-01-31T13:00Z,412");
  }
  for (int column = 0; column < count_of(table.rows.front().cells); ++column) {
    if (is_stamp(table.rows.front().at(column))) timed.time_columns.push_back(column);
  }
  if (timed.time_columns.empty()) throw InputError({file, table.rows.front().line}, "this row has no time; add it");

  const auto named =
      std::ranges::find(timed.time_columns, time_header, [&](int column) { return table.header.at(column); });
  const int column = named != timed.time_columns.end() ? *named : best_time_column(timed);
  const RowStamps written = read_row_stamps(table, column, hints.date_order);
  timed.time_columns.insert(timed.time_columns.end(), written.clock_columns.begin(), written.clock_columns.end());

  const std::string zone = zone_of(written, hints, timed);
  timed.are_ends = written.are_ends;
  timed.times = timed.are_ends ? instants_of_ends(written.stamps, zone) : instants_of(written.stamps, zone, {});
  return timed;
}

Series TimedTable::series(int column) const {
  const auto values = table.numbers(column);
  const Instants starts = are_ends ? starts_of(times) : times;
  std::map<Instant, std::size_t> row_at;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!values[i]) continue;
    const Location where{table.file, table.rows[i].line};
    if (!times[i])
      throw InputError(where, "daylight saving skips this time; set time_zone to a fixed offset like +01:00");
    const std::size_t first = row_at.emplace(*starts[i], i).first->second;
    if (values[first] == values[i]) continue;
    throw InputError(
        where, fmt::format("{} already has another value on line {}; {}", to_iso(*times[i]), table.rows[first].line,
                           remedy_for_repeat(*this, table.rows[first], table.rows[i], column)));
  }
  if (row_at.empty()) {
    throw InputError({table.file}, fmt::format("'{}' holds no values; name another column", table.header.at(column)));
  }
  std::vector<Sample> samples;
  samples.reserve(row_at.size());
  for (const auto& [time, row] : row_at) samples.push_back({time, *values[row]});
  return Series(std::move(samples));
}

std::vector<int> TimedTable::figure_columns() const {
  std::vector<int> columns;
  for (int column = 0; column < std::max(count_of(table.header.cells), count_of(table.rows.front().cells)); ++column) {
    if (std::ranges::find(time_columns, column) != time_columns.end()) continue;
    if (std::ranges::any_of(table.rows, [&](const Row& row) { return split_figure(row.at(column)).has_value(); })) {
      columns.push_back(column);
    }
  }
  return columns;
}

std::vector<int> TimedTable::numeric_columns() const {
  const std::vector<int> all = figure_columns();
  std::vector<int> plain = all;
  std::erase_if(plain, [&](int column) {
    return std::ranges::none_of(table.rows, [&](const Row& row) {
      const auto figure = split_figure(row.at(column));
      return figure && figure->unit.empty();
    });
  });
  return plain.empty() ? all : plain;
}

}  // namespace racktwin::core
