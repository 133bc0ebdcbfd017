#pragma once

#include <optional>

#include "workloads/trace/trace.hpp"

namespace racktwin::workloads {

/// A kernel or copy, with the time at which the host launched it.
struct DeviceWork {
  TraceEvent event;
  Seconds launched;

  [[nodiscard]] Seconds start() const { return event.end - event.duration; }
};

/// A runtime call that orders work.
struct OrderingCall {
  enum class Kind { stream_waits, host_waits_for_kernels, host_waits_for_all };
  Kind kind;
  Seconds start;
  Seconds end;
};

/// What a PyTorch profiler trace states, before anything is inferred. Both lists are in the host's order.
struct ProfilerEvents {
  RankTrace rank;  // Without events.
  std::vector<DeviceWork> work;
  std::vector<OrderingCall> calls;
};

[[nodiscard]] ProfilerEvents parse_profiler_events(const std::string& text, const std::string& file, int default_rank);

}  // namespace racktwin::workloads
