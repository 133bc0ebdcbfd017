#include "calibrate/telemetry/meter_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <regex>
#include <set>

#include "core/arithmetic.hpp"
#include "core/tables/cell.hpp"
#include "core/tables/time_column.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace racktwin::calibrate {
namespace {

constexpr Watts most_power{20e9};

/// A header as words to look for.
class Heading {
 public:
  explicit Heading(const std::string& header) : words_(" " + core::plain_words(header) + " ") {}

  [[nodiscard]] bool has(std::initializer_list<const char*> phrases) const {
    return std::ranges::any_of(phrases,
                               [&](const char* phrase) { return core::contains(words_, fmt::format(" {} ", phrase)); });
  }

 private:
  std::string words_;
};

int column_named(const core::Table& table, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    for (int column = 0; column < core::count_of(table.header.cells); ++column) {
      if (core::replace_all(core::split_time_unit(table.header.at(column)).first, " utc", "") == name) return column;
    }
  }
  return -1;
}

int time_column_of(const core::Table& table) {
  return column_named(table,
                      {"timestamp", "time stamp", "datetime", "date time", "time", "date", "arrival", "arrival time"});
}

/// Only the letter case tells a milliwatt from a megawatt. `mw` is taken for the larger, as people type it.
std::optional<double> watts_in(const std::string& text) {
  static const std::regex milliwatts(R"((^|[^A-Za-z])m ?W($|[^A-Za-z]))");
  const Heading heading(text);
  if (heading.has({"milliwatt", "milliwatts", "milli watts"}) ||
      (heading.has({"mw", "m w"}) && std::regex_search(text, milliwatts)))
    return 1e-3;
  if (heading.has({"uw", "microwatt", "microwatts", "micro watts"}) || core::contains(text, "µW")) return 1e-6;
  if (heading.has({"gw", "g w", "gigawatt", "gigawatts"})) return 1e9;
  if (heading.has({"kw", "k w", "kilowatt", "kilowatts", "kilo watts"})) return 1e3;
  if (heading.has({"mw", "m w", "megawatt", "megawatts", "mega watts"})) return 1e6;
  return heading.has({"w", "watt", "watts"}) ? std::optional(1.0) : std::nullopt;
}

std::optional<Gauge> gauge_named(const Heading& heading, bool is_in_watts) {
  if (heading.has(
          {"lowest", "highest", "min", "max", "minimum", "maximum", "peak", "default", "memory", "outdoor", "factor"}))
    return std::nullopt;
  if (heading.has({"ttft", "first token"})) return Gauge::first_token;
  if (heading.has({"latency", "e2e", "e2el"}) && !heading.has({"token", "itl"})) return Gauge::latency;
  if (heading.has({"pue"})) return Gauge::pue;
  if (heading.has({"temperature gpu", "gpu temperature", "gpu temp"})) return Gauge::temperature;
  if (heading.has({"clocks sm", "clocks current sm", "sm clock"})) return Gauge::clock;
  if (!is_in_watts && !heading.has({"power", "draw"})) return std::nullopt;

  if (heading.has({"limit", "cap"})) return Gauge::power_limit;
  if (heading.has({"cooling", "chiller", "chillers", "pump", "pumps", "fan", "fans", "lighting", "switches"}))
    return std::nullopt;
  if (heading.has({"power draw"}) || (heading.has({"gpu"}) && !heading.has({"server", "node"})))
    return Gauge::gpu_power;
  if (heading.has({"nodes", "servers", "hosts"})) return Gauge::nodes_power;
  if (heading.has({"it"})) return Gauge::it_power;
  return heading.has({"facility", "site", "building", "utility"}) ? Gauge::site_power : Gauge::power;
}

class MeterTable {
 public:
  MeterTable(core::Table table, const TelemetryHints& hints, Telemetry& telemetry)
      : table_(std::move(table)),
        hints_(hints),
        telemetry_(telemetry),
        host_(column_named(table_, {"hostname", "host", "node", "series", "meter"})),
        part_(column_named(table_, {"index", "gpu", "uuid", "pci bus id"})) {}

  void read() {
    read_times();
    const int chosen = hints_.column.empty() ? -1 : table_.column(hints_.column);
    std::vector<int> unnamed;
    bool has_any = false;
    for (int column = 0; column < core::count_of(table_.header.cells); ++column) {
      if (used_.contains(column) || column == host_ || column == part_ || (chosen >= 0 && column != chosen)) continue;
      const Heading heading(table_.header.at(column));
      const auto gauge = gauge_named(heading, watts_in(table_.header.at(column)) || watts_in(unit_in_cells(column)));
      if (gauge) add_column(column, *gauge);
      if (!gauge && unit_in_cells(column).empty() && holds_figures(column)) unnamed.push_back(column);
      if (!gauge && column == chosen) unnamed = {column};
      has_any = has_any || gauge;
    }
    if (has_any) return;
    for (const int column : unnamed) add_column(column, Gauge::power);
  }

 private:
  /// Without any, a row's time is its number.
  void read_times() {
    const int column = time_column_of(table_);
    const int date = column_named(table_, {"date"});
    used_ = {column, date};
    if (date >= 0 && date != column && table_.header.at(column).size() == 4) {
      for (core::Row& row : table_.rows) {
        if (!row.at(column).empty()) row.cells[column] = row.at(date) + " " + row.at(column);
      }
    }
    if (column < 0) {
      std::map<std::string, int> rounds;
      for (const core::Row& row : table_.rows) times_.emplace_back(Seconds(rounds[row.at(part_)]++));
      return telemetry_.assume(table_.file + " has no times, so its rows are taken to be a second apart");
    }

    core::Names assumed;
    times_ = core::read_moments(table_, {column}, std::nullopt, hints_.date_order, assumed).columns.front();
    for (const std::string& assumption : assumed) telemetry_.assume(table_.file + ": " + assumption);
    if (hints_.time_zone.empty() || !core::holds_written_dates(table_, column)) return;
    for (std::size_t row = 0; row < times_.size(); ++row) {
      const auto stamp =
          core::parse_stamp(table_.rows[row].at(column), hints_.date_order.value_or(core::DateOrder::day_first));
      if (!times_[row] || !stamp || stamp->offset) continue;
      const auto instants = core::instants_at(*times_[row], hints_.time_zone);
      const bool is_repeated_hour = row > 0 && !instants.empty() && times_[row - 1] > instants.front();
      times_[row] =
          instants.empty() ? std::nullopt : std::optional(is_repeated_hour ? instants.back() : instants.front());
    }
  }

  [[nodiscard]] std::optional<core::Figure> first_figure(int column) const {
    const auto row =
        std::ranges::find_if(table_.rows, [&](const core::Row& each) { return !is_blank(each.at(column)); });
    return row == table_.rows.end() ? std::nullopt : core::split_figure(row->at(column));
  }
  [[nodiscard]] bool holds_figures(int column) const { return first_figure(column).has_value(); }
  [[nodiscard]] std::string unit_in_cells(int column) const {
    return first_figure(column).value_or(core::Figure{}).unit;
  }

  /// nvidia-smi writes [N/A] and [Not Supported].
  static bool is_blank(const std::string& cell) { return core::is_missing(cell) || cell.starts_with('['); }

  /// Grafana gives each cell the unit that suits it, so one column can have W and kW.
  std::vector<std::optional<double>> watts_of(int column) {
    const std::optional<double> of_header =
        hints_.unit.empty() ? watts_in(table_.header.at(column)) : core::parse<Watts>("1 " + hints_.unit).value();
    std::vector<double> units;
    for (core::Row& row : table_.rows) {
      const auto figure = is_blank(row.at(column)) ? std::nullopt : core::split_figure(row.at(column));
      const bool has_own = figure && !figure->unit.empty();
      const std::optional<double> own = has_own ? watts_in(figure->unit) : std::nullopt;
      if (has_own && !own)
        throw core::InputError({table_.file, row.line},
                               fmt::format("'{}' is no power; give W, kW or MW", row.at(column)));
      if (figure && !has_own && !of_header && units.size() < 100)
        telemetry_.assume(table_.file +
                          " names no unit, so its figures are taken to be power in watts; give --unit if they are not");
      units.push_back(own.value_or(of_header.value_or(1)));
      if (figure) row.cells[column] = figure->digits;
    }
    auto values = table_.numbers(column);
    for (std::size_t row = 0; row < values.size(); ++row) {
      if (values[row]) *values[row] *= units[row];
      if (values[row] > most_power.value())
        throw core::InputError(
            {table_.file, table_.rows[row].line},
            "this power is past that of any site; check its unit, since MW is a megawatt and mW a milliwatt");
    }
    return values;
  }

  std::vector<std::optional<double>> values_of(int column, Gauge gauge) {
    for (core::Row& row : table_.rows) {
      if (row.at(column).starts_with('[')) row.cells[column].clear();
      if (row.at(column).ends_with(" MHz")) row.cells[column].resize(row.cells[column].size() - 4);
    }
    if (gauge <= Gauge::power_limit) return watts_of(column);
    if (gauge < Gauge::first_token) {
      std::ignore = table_.take_unit(column);
      return table_.numbers(column);
    }

    if (column_named(table_, {"input tokens", "prompt tokens", "input toks"}) >= 0)
      telemetry_.request_log = table_.file;
    std::vector<std::optional<double>> seconds;
    for (const auto& length : core::read_lengths(table_, column))
      seconds.push_back(length ? std::optional(length->value()) : std::nullopt);
    return seconds;
  }

  void add_column(int column, Gauge gauge) {
    const auto values = values_of(column, gauge);
    const bool is_of_gpus =
        part_ >= 0 || Heading(table_.header.at(column)).has({"power draw", "temperature gpu", "power limit", "sm"});
    const std::string own_name = is_of_gpus ? std::filesystem::path(table_.file).stem().string()
                                 : gauge == Gauge::power || gauge == Gauge::gpu_power ? table_.header.at(column)
                                                                                      : "";
    for (std::size_t index = 0; const core::Row& row : table_.rows) {
      if (times_[index] && values[index]) {
        const bool has_host = host_ >= 0 && gauge < Gauge::first_token;
        telemetry_.channel({gauge, has_host ? row.at(host_) : own_name, row.at(part_)})
            .add(*times_[index], *values[index]);
      }
      ++index;
    }
    // Of nvidia-smi's power.draw, .average and .instant, the first counts.
    for (auto each = telemetry_.channels.lower_bound({gauge, host_ >= 0 ? "" : own_name});
         each != telemetry_.channels.end() && each->first.gauge == gauge &&
         (host_ >= 0 || each->first.host == own_name);
         ++each)
      each->second.end_run();
  }

  core::Table table_;
  const TelemetryHints& hints_;
  Telemetry& telemetry_;
  int host_;
  int part_;
  std::set<int> used_;
  core::TimeColumn times_;
};

}  // namespace

void read_meter_table(const std::string& text, const std::string& file, const TelemetryHints& hints,
                      Telemetry& telemetry) {
  core::Table table = core::table_under_header(text, file, [](const core::Row& row) {
    const auto is_of_smi = [](const std::string& cell) { return cell.starts_with("power.draw"); };
    const auto filled = std::ssize(row.cells) - std::ranges::count(row.cells, "");
    return (filled > 1 && time_column_of({.header = row}) >= 0) || std::ranges::any_of(row.cells, is_of_smi);
  });
  if (table.rows.empty())
    throw core::InputError(
        {file}, "is no telemetry that racktwin reads; a table needs rows under a column named time or timestamp");
  core::pick_rows(table, hints.rows);
  MeterTable(std::move(table), hints, telemetry).read();
}

}  // namespace racktwin::calibrate
