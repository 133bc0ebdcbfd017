#include "workloads/jobs/fault_trace.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "core/file.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "core/time_column.hpp"

namespace racktwin::workloads {
namespace {

int number_of(const std::string& node, std::map<std::string, int>& nodes) {
  return nodes.try_emplace(node, core::count_of(nodes)).first->second;
}

/// Its times are in days. A node can have several faults open, and each end closes the oldest of its kind.
FaultTrace from_events(const core::Json& events, const std::string& path) {
  FaultTrace trace;
  std::map<std::string, int> nodes;
  std::multimap<std::pair<int, std::string>, std::size_t> open;
  for (int position = 0; const core::Json& event : events) {
    ++position;
    const auto field = [&](const char* key) {
      return event.is_object() ? event.value(key, core::Json()) : core::Json();
    };
    const bool starts = field("event_type") == "fault_start";
    if (field("node_id").is_null() || !field("event_time").is_number() || field("event_time") > 36'500 ||
        (!starts && field("event_type") != "fault_end"))
      throw core::InputError({path}, fmt::format("event {} needs a node_id, an event_time in days and an event_type of "
                                                 "fault_start or fault_end; correct it",
                                                 position));
    const Seconds time = field("event_time").get<double>() * day;
    if (time < trace.span)
      throw core::InputError({path},
                             fmt::format("event {} is earlier than the one before it; sort them by time", position));
    const std::pair key(number_of(field("node_id").dump(), nodes), field("fault_type").dump());
    trace.span = time;
    if (starts) {
      open.emplace(key, trace.faults.size());
      trace.faults.push_back({time, {}, key.first});
    } else if (const auto fault = open.lower_bound(key); fault != open.end() && fault->first == key) {
      trace.faults[fault->second].length = time - trace.faults[fault->second].start;
      open.erase(fault);
    }
  }
  for (const auto& [key, fault] : open) trace.faults[fault].length = trace.span - trace.faults[fault].start;
  trace.nodes = core::count_of(nodes);
  return trace;
}

FaultTrace from_table(const std::string& text, const std::string& path) {
  core::Table table = core::split_table(text, path);
  const auto find = [](const core::Row& row, const char* word) {
    return static_cast<int>(
        std::ranges::find_if(row.cells,
                             [&](const std::string& cell) { return core::plain_words(cell).starts_with(word); }) -
        row.cells.begin());
  };
  const auto header = std::ranges::find_if(table.rows, [&](const core::Row& row) {
    return std::max({find(row, "node"), find(row, "start"), find(row, "end")}) < core::count_of(row.cells);
  });
  if (header == table.rows.end())
    throw core::InputError({path}, "is no fault trace; give a table with the columns node, start and end");
  core::take_header(table, header + 1);
  std::vector<std::string> assumed;
  const auto [times, are_dates] =
      core::read_moments(table, {find(table.header, "start"), find(table.header, "end")}, {}, {}, assumed);
  if (!assumed.empty())
    throw core::InputError({path, table.header.line},
                           "its times are too large for seconds; put their unit in the header, as in start_ms");
  FaultTrace trace;
  std::map<std::string, int> nodes;
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    if (!times[0][i] || times[1][i] < times[0][i])
      throw core::InputError({path, table.rows[i].line}, "needs a start, and an end that is no earlier; correct it");
    trace.faults.push_back(
        {*times[0][i], *times[1][i] - *times[0][i], number_of(table.rows[i].at(find(table.header, "node")), nodes)});
  }
  std::ranges::stable_sort(trace.faults, {}, &RecordedFault::start);
  const Seconds origin = !trace.faults.empty() && (are_dates || trace.faults.front().start > 30 * year)
                             ? trace.faults.front().start
                             : Seconds{};
  for (RecordedFault& fault : trace.faults) trace.span = std::max(trace.span, (fault.start -= origin) + fault.length);
  trace.nodes = core::count_of(nodes);
  return trace;
}

}  // namespace

FaultTrace read_fault_trace(const std::string& path) {
  const std::string text = core::read_text(path);
  FaultTrace trace =
      core::trim(text).starts_with('[') ? from_events(core::parse_json(text, path), path) : from_table(text, path);
  if (trace.faults.empty() || trace.span < Seconds(60) || trace.faults.front().start < Seconds{})
    throw core::InputError({path}, "needs faults over at least a minute, from time zero on; give a longer trace");
  return trace;
}

}  // namespace racktwin::workloads
