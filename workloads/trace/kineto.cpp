#include "workloads/trace/kineto.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "core/arithmetic.hpp"
#include "core/files/file.hpp"
#include "workloads/trace/kineto_events.hpp"
#include "workloads/trace/kineto_steps.hpp"

namespace racktwin::workloads {
namespace {

using Kind = TraceEvent::Kind;

/// Walks the host's timeline and writes down what each piece of work waited for.
class Dependencies {
 public:
  explicit Dependencies(RankTrace rank) : rank_(std::move(rank)), host_time_(rank_.begin), steps_end_(rank_.end) {}

  void on_call(const OrderingCall& call) {
    if (call.start > steps_end_ || call.end < host_time_) return;
    if (call.kind == OrderingCall::Kind::stream_waits) {
      stream_waits_ = true;
      return;
    }
    advance_host(call.start);
    for (const auto& [stream, launched] : on_stream_) {
      const int done = last_ended(launched, call.end);
      if (done < 0 ||
          (call.kind == OrderingCall::Kind::host_waits_for_kernels && rank_.events[done].kind == Kind::collective))
        continue;
      host_awaits_.push_back(done);
      host_time_ = std::max(host_time_, rank_.events[done].end);
    }
    advance_host(call.end);
  }

  /// A launch after cudaStreamWaitEvent depends on the other streams, and so does every collective. The trace does
  /// not say which event was awaited, so it is taken to be the last work that had ended on each when this began.
  void on_launch(DeviceWork work) {
    advance_host(work.launched);
    work.event.after = {last_host_};
    const bool is_collective = work.event.kind == Kind::collective;
    for (const auto& [stream, launched] : on_stream_) {
      const int done = last_ended(launched, work.start() + microsecond);
      if (stream != work.event.stream && done >= 0 && (is_collective || stream_waits_))
        work.event.after.push_back(done);
    }
    stream_waits_ = false;
    on_stream_[work.event.stream].push_back(core::count_of(rank_.events));
    rank_.end = std::max(rank_.end, work.event.end);
    rank_.events.push_back(std::move(work.event));
  }

  RankTrace finish() && {
    advance_host(steps_end_);
    return std::move(rank_);
  }

 private:
  [[nodiscard]] int last_ended(const std::vector<int>& launched, Seconds by) const {
    const auto after = std::ranges::partition_point(launched, [&](int index) { return rank_.events[index].end <= by; });
    return after == launched.begin() ? -1 : *std::prev(after);
  }

  void advance_host(Seconds to) {
    last_host_ = core::count_of(rank_.events);
    rank_.events.push_back({.kind = Kind::host,
                            .name = "host",
                            .duration = std::max(Seconds{}, to - host_time_),
                            .after = std::exchange(host_awaits_, {})});
    host_time_ = std::max(host_time_, to);
  }

  RankTrace rank_;
  Seconds host_time_;
  Seconds steps_end_;
  int last_host_ = -1;
  bool stream_waits_ = false;
  std::vector<int> host_awaits_;
  std::map<std::int64_t, std::vector<int>> on_stream_;
};

}  // namespace

RankTrace read_kineto(const std::string& file, int default_rank) {
  ProfilerEvents events = parse_profiler_events(core::read_text(file, largest_trace_file), file, default_rank);
  const Seconds owed = keep_whole_steps(events, file);

  events.rank.events.reserve(2 * (events.work.size() + events.calls.size()) + 1);  // With the host's.
  Dependencies dependencies(std::move(events.rank));
  const auto& calls = events.calls;
  auto call = calls.begin();
  for (auto& launch : events.work) {
    for (; call != calls.end() && call->start <= launch.launched; ++call) dependencies.on_call(*call);
    dependencies.on_launch(std::move(launch));
  }
  for (; call != calls.end(); ++call) dependencies.on_call(*call);

  RankTrace rank = std::move(dependencies).finish();
  rank.begin += owed;
  return rank;
}

}  // namespace racktwin::workloads
