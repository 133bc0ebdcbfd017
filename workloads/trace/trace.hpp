#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "workloads/graph/graph.hpp"

namespace racktwin::workloads {

/// One recorded operation, in terms that both trace formats share.
struct TraceEvent {
  static constexpr int no_peer = -1;  // The official converter names none.
  enum class Kind { host, kernel, collective, send, receive };

  Kind kind = Kind::kernel;
  std::string name;
  std::int64_t stream = 0;  // Of a kernel, as the trace numbers it.
  Seconds duration;
  Seconds end;  // By the rank's own clock, where the trace has one.
  Collective op = Collective::all_reduce;
  Bytes input;
  std::string group;         // Empty for all ranks.
  std::vector<int> members;  // Of the group, where the trace lists them.
  int peer = 0;
  std::int64_t tag = 0;
  std::vector<int> after;  // Earlier events.
};

struct RankTrace {
  int rank = 0;
  int world = 0;  // 0 where the trace does not say.
  std::string device;
  int steps = 1;
  Seconds begin;  // Of the recorded steps, by the rank's own clock; both zero where it has none.
  Seconds end;
  std::vector<TraceEvent> events;
  std::vector<std::string> warnings;
};

/// Ranks in order, with their clocks aligned.
struct Trace {
  std::vector<RankTrace> ranks;
  int world = 1;

  [[nodiscard]] bool has_every_rank() const { return static_cast<int>(ranks.size()) == world; }
  [[nodiscard]] Seconds begin() const;
  /// From the first rank's start to the last one's end, for one step. Zero for traces without times.
  [[nodiscard]] Seconds recorded_step_time() const;
};

inline constexpr Bytes largest_trace_file = 1024 * mebibyte;

enum class TraceFormat { by_ending, chakra, kineto };

/// A Chakra or PyTorch profiler file, or a folder with one for each rank.
[[nodiscard]] Trace read_trace(const std::string& path, TraceFormat format = TraceFormat::by_ending);

}  // namespace racktwin::workloads
