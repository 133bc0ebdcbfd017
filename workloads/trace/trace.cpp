#include "workloads/trace/trace.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <functional>

#include "core/arithmetic.hpp"
#include "core/files/file.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "topology/shapes/host_list.hpp"
#include "workloads/trace/chakra.hpp"
#include "workloads/trace/kineto.hpp"

namespace racktwin::workloads {
namespace {

namespace fs = std::filesystem;

bool has_ending(const std::string& file, const std::string& ending) {
  return core::lower(file).ends_with(ending) || core::lower(file).ends_with(ending + ".gz");
}

std::vector<std::string> files_at(const std::string& path) {
  std::error_code unreadable;
  if (!fs::is_directory(path, unreadable)) return {path};
  for (const char* ending : {".et", ".json"}) {
    std::vector<std::string> files;
    for (const auto& entry : fs::directory_iterator(path)) {
      if (has_ending(entry.path(), ending) && !entry.path().filename().string().starts_with('.'))
        files.push_back(entry.path());
    }
    std::ranges::sort(files, topology::naturally_before);
    if (!files.empty()) return files;
  }
  throw core::InputError({path}, "holds no .et, .json or .json.gz file; name the folder with the ranks' traces");
}

std::vector<Seconds> ends_of_world_collectives(const RankTrace& rank) {
  std::vector<Seconds> ends;
  for (const auto& event : rank.events) {
    if (event.kind == TraceEvent::Kind::collective && event.group.empty()) ends.push_back(event.end);
  }
  return ends;
}

/// Hosts' clocks differ, but a collective ends at nearly the same moment on all its ranks. Ranks that share none with
/// the first are taken to start with it.
void align_clocks(std::vector<RankTrace>& ranks) {
  const auto reference = ends_of_world_collectives(ranks.front());
  for (auto& rank : ranks) {
    const auto ends = ends_of_world_collectives(rank);
    std::vector<double> offsets(std::min(ends.size(), reference.size()));
    for (std::size_t i = 0; i < offsets.size(); ++i) offsets[i] = (ends[i] - reference[i]).value();
    const Seconds offset = offsets.empty() ? rank.begin - ranks.front().begin : Seconds(core::quantile(offsets, 0.5));
    rank.begin -= offset;
    rank.end -= offset;
  }
}

}  // namespace

Seconds Trace::begin() const { return std::ranges::min_element(ranks, {}, &RankTrace::begin)->begin; }

Seconds Trace::recorded_step_time() const {
  return (std::ranges::max_element(ranks, {}, &RankTrace::end)->end - begin()) / ranks.front().steps;
}

Trace read_trace(const std::string& path, TraceFormat format) {
  Trace trace;
  for (const auto& file : files_at(path)) {
    const int position = core::count_of(trace.ranks);
    const bool is_kineto = format == TraceFormat::by_ending ? has_ending(file, ".json") : format == TraceFormat::kineto;
    trace.ranks.push_back(is_kineto ? read_kineto(file, position)
                                    : parse_chakra(core::read_bytes(file, largest_trace_file), file));
    trace.world = std::max({trace.world, trace.ranks.back().world, trace.ranks.back().rank + 1});
  }
  std::ranges::stable_sort(trace.ranks, {}, &RankTrace::rank);
  if (const auto twice = std::ranges::adjacent_find(trace.ranks, {}, &RankTrace::rank); twice != trace.ranks.end()) {
    throw core::InputError({path},
                           fmt::format("holds two traces of rank {}; keep one recording to a folder", twice->rank));
  }
  const auto uneven = std::ranges::adjacent_find(trace.ranks, std::not_equal_to(), &RankTrace::steps);
  if (uneven != trace.ranks.end()) {
    throw core::InputError({path},
                           fmt::format("ranks {} and {} have {} and {} whole steps; give the traces of one recording",
                                       uneven[0].rank, uneven[1].rank, uneven[0].steps, uneven[1].steps));
  }
  align_clocks(trace.ranks);
  return trace;
}

}  // namespace racktwin::workloads
