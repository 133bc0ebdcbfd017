#include "workloads/serving/request_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/file.hpp"
#include "core/json.hpp"
#include "core/random.hpp"
#include "core/spoken.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace racktwin::workloads {
namespace {

using core::InputError;
using core::Table;
using Headers = std::vector<std::string>;

const Headers time_headers{"timestamp",    "time",     "arrival", "arrived at",
                           "arrival time", "datetime", "date",    "start time"};
const Headers input_headers{"contexttokens", "context tokens", "input length",   "input tokens",
                            "input len",     "prompt tokens",  "request tokens", "num prefill tokens"};
const Headers output_headers{"generatedtokens", "generated tokens",  "output length",   "output tokens",
                             "output len",      "completion tokens", "response tokens", "num decode tokens"};

/// A header may add a unit or a zone to its name.
int find_header(const std::vector<std::string>& cells, const Headers& known) {
  for (const auto& name : known) {
    for (int column = 0; column < core::count_of(cells); ++column) {
      if ((core::plain_words(cells[column]) + " ").starts_with(name + " ")) return column;
    }
  }
  return -1;
}

int need_header(const Table& table, const Headers& known, const std::string& example) {
  const int column = find_header(table.header.cells, known);
  if (column >= 0) return column;
  throw InputError(
      {table.file, table.header.line},
      fmt::format("has no '{}'; a request trace needs timestamp, input_tokens and output_tokens", example));
}

std::vector<double> filled_column(const Table& table, int column) {
  std::vector<double> values;
  for (const auto& value : table.numbers(column)) {
    if (!value) {
      throw InputError({table.file, table.rows[values.size()].line},
                       fmt::format("'{}' has no value; fill it in or delete the request", table.header.at(column)));
    }
    values.push_back(*value);
  }
  return values;
}

std::vector<int> token_column(const Table& table, int column) {
  std::vector<int> counts;
  for (const double value : filled_column(table, column)) {
    if (value < 0 || value > most_request_tokens || value != std::floor(value)) {
      const core::Row& row = table.rows[counts.size()];
      throw InputError({table.file, row.line},
                       fmt::format("'{}' is not a whole number of tokens from 0 to {}; correct it", row.at(column),
                                   core::grouped(most_request_tokens)));
    }
    counts.push_back(static_cast<int>(value));
  }
  return counts;
}

/// The user's word, else the header's, else what the size of a Unix time shows, else the format's habit.
Seconds time_unit(const Table& table, int column, double first, const std::string& hint, RequestLog& log) {
  if (!hint.empty()) return core::parse<Seconds>("1 " + hint);
  const std::string last_word = core::words(core::plain_words(table.header.at(column))).back();
  for (const char* unit : {"ns", "us", "ms", "s", "sec", "seconds", "min", "minutes", "h", "hours"}) {
    if (last_word == unit) return core::parse<Seconds>(fmt::format("1 {}", unit));
  }
  if (last_word == "milliseconds") return Seconds(1e-3);
  for (const double ticks : {1e9, 1e6, 1e3, 1.0}) {
    if (first >= 1e9 * ticks) return Seconds(1 / ticks);
  }
  const bool as_mooncake = table.find("input_length") >= 0 && table.header.at(column) == "timestamp";
  log.assumptions.push_back(
      fmt::format("{} names no unit for its times, so {} were assumed; set the unit if that is wrong", table.file,
                  as_mooncake ? "milliseconds, as in Mooncake's traces," : "seconds"));
  return Seconds(as_mooncake ? 1e-3 : 1);
}

std::vector<Seconds> numbered_times(const Table& table, int column, const std::string& hint, RequestLog& log) {
  const auto ticks = filled_column(table, column);
  const Seconds unit = time_unit(table, column, ticks.front(), hint, log);
  std::vector<Seconds> times;
  times.reserve(ticks.size());
  for (const double tick : ticks) times.push_back((tick - ticks.front()) * unit);
  return times;
}

void add_requests(const Table& table, const std::vector<Seconds>& times, RequestLog& log) {
  const auto inputs = token_column(table, need_header(table, input_headers, "input_tokens"));
  const auto outputs = token_column(table, need_header(table, output_headers, "output_tokens"));
  log.requests.resize(times.size());
  const Seconds first = std::ranges::min(times);
  for (std::size_t i = 0; i < times.size(); ++i) {
    Request& request = log.requests[i];
    std::tie(request.arrival, request.input, request.output) = std::tuple(times[i] - first, inputs[i], outputs[i]);
    if (request.arrival > 100 * year)
      throw InputError({table.file, table.rows[i].line},
                       "this request is over 100 years after the first; check the times");
    if (request.blocks > 0) request.prompt = core::hash(request.prompt, request.input);
  }
}

bool is_plain_number(const std::string& cell) {
  return !cell.empty() && cell.find_first_not_of("0123456789+.,eE ") == std::string::npos &&
         (std::ranges::count(cell, '.') < 2 || core::contains(cell, ","));
}

void read_request_table(const std::string& text, const std::string& path, const core::SeriesHints& hints,
                        RequestLog& log) {
  Table table = core::split_table(text, path);
  const auto header = std::ranges::find_if(table.rows, [](const core::Row& row) {
    return row.cells.size() > 1 &&
           std::max(find_header(row.cells, input_headers), find_header(row.cells, output_headers)) >= 0;
  });
  if (header == table.rows.end() || header + 1 == table.rows.end()) {
    throw InputError({path},
                     "has no requests; give a header of timestamp, input_tokens and output_tokens and a row for each, "
                     "or nothing but a JSON object on each line");
  }
  core::take_header(table, header + 1);
  const int column = hints.column.empty() ? need_header(table, time_headers, "timestamp") : table.column(hints.column);
  if (table.rows.empty()) throw InputError({path}, "has only headers; add a row for each request");
  if (is_plain_number(table.rows.front().at(column)))
    return add_requests(table, numbered_times(table, column, hints.unit, log), log);
  table.rows = {};
  // Only the gaps between requests matter, so a time without a zone needs no warning.
  const core::TimedTable timed = core::parse_timed_table(text, path, hints);
  std::vector<Seconds> times;
  for (const auto& time : timed.times) {
    if (!time)
      throw InputError({path, timed.table.rows[times.size()].line},
                       "daylight saving skips this time; write the times in UTC");
    times.push_back(*time);
  }
  add_requests(timed.table, times, log);
}

void add_blocks(const core::Json& record, const core::Location& where, RequestLog& log) {
  Request& request = log.requests.emplace_back(Request{.first_block = core::count_of(log.blocks)});
  const auto ids = record.find("hash_ids");
  if (ids == record.end() || ids->is_null()) return;
  if (!ids->is_array() ||
      !std::all_of(ids->begin(), ids->end(), [](const core::Json& id) { return id.is_number_integer(); }))
    throw InputError(where, "hash_ids must be a list of whole numbers; correct it or leave it out");
  for (const core::Json& id : *ids) {
    log.blocks.push_back(request.prompt = core::hash(request.prompt, id.get<std::uint64_t>()));
    ++request.blocks;
  }
}

/// A time as a cell: an ISO date becomes Unix seconds.
std::string cell_of(const core::Json& value) {
  if (!value.is_string()) return value.dump();
  const auto stamp = core::parse_stamp(value.get<std::string>(), core::DateOrder::day_first);
  if (!stamp || stamp->order_matters || core::to_number(value.get<std::string>())) return value.get<std::string>();
  return fmt::format("{:.6f}", (stamp->wall_clock - stamp->offset.value_or(Seconds{})).value());
}

void read_request_lines(const std::string& text, const std::string& path, const core::SeriesHints& hints,
                        RequestLog& log) {
  Table table{.file = path};
  int line = 0;
  for (const auto& written : core::split(text, '\n')) {
    const core::Location where{path, ++line};
    if (written.empty()) continue;
    core::Json record;
    try {
      record = core::parse_json(written, path);
    } catch (const InputError&) {
      throw InputError(where, "is not a whole JSON object; write one request on each line");
    }
    if (!record.is_object()) throw InputError(where, "is not a JSON object; write one request on each line");
    if (table.rows.empty()) {
      table.header.line = line;
      for (const auto& [key, value] : record.items()) table.header.cells.push_back(key);
    }
    core::Row& row = table.rows.emplace_back(core::Row{line});
    for (const auto& key : table.header.cells)
      row.cells.push_back(record.contains(key) && record[key].is_primitive() ? cell_of(record[key]) : "");
    add_blocks(record, where, log);
  }
  const int column = hints.column.empty() ? need_header(table, time_headers, "timestamp") : table.column(hints.column);
  add_requests(table, numbered_times(table, column, hints.unit, log), log);
}

}  // namespace

RequestLog read_request_log(const std::string& path, const core::SeriesHints& hints) {
  const std::string text = core::read_text(path);
  RequestLog log;
  const std::string_view start = core::trim(text);
  if (start.starts_with('['))
    throw InputError({path, 1}, "is a JSON list; write one request on each line, as `jq -c '.[]'` does");
  (start.starts_with('{') ? read_request_lines : read_request_table)(text, path, hints, log);
  if (core::count_of(log.requests) > most_requests)
    throw InputError({path}, fmt::format("the limit is {} requests; cut the trace", core::grouped(most_requests)));
  std::ranges::stable_sort(log.requests, {}, &Request::arrival);
  return log;
}

}  // namespace racktwin::workloads
