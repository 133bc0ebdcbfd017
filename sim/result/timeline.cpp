#include "sim/result/timeline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "core/arithmetic.hpp"
#include "core/json.hpp"

namespace racktwin::sim {
namespace {

using core::Json;

long long nanoseconds(Seconds time) { return std::llround(time.value() * 1e9); }

double microseconds(Seconds time) { return static_cast<double>(nanoseconds(time)) / 1e3; }

/// Perfetto drops slices that overlap on a thread, so a stream whose operations can overlap gets further lanes.
class Lanes {
 public:
  /// The thread's number, and whether this is its first span.
  std::pair<int, bool> thread_for(const Span& span) {
    for (int i = 0; i < core::count_of(lanes_); ++i) {
      if (lanes_[i].stream != span.stream || lanes_[i].free_from > nanoseconds(span.start)) continue;
      lanes_[i].free_from = nanoseconds(span.end);
      return {i + 1, false};
    }
    lanes_.push_back({span.stream, nanoseconds(span.end)});
    return {core::count_of(lanes_), true};
  }

 private:
  struct Lane {
    int stream;
    long long free_from;
  };
  std::vector<Lane> lanes_;
};

Json parts_json(const OpenBlock& block) {
  Json parts = Json::array();
  for (const BlockPart& part : block.parts) {
    parts.push_back({{"name", part.name},
                     {"cat", core::name_of(part.activity)},
                     {"collective", part.is_collective},
                     {"ts", microseconds(part.start)},
                     {"dur", microseconds(part.length)}});
  }
  return parts;
}

/// Stages mostly run the same layers, so each is listed once.
class Layers {
 public:
  /// Their numbers, by program and block.
  std::map<std::pair<int, int>, int> add(const StepOutcome& step) {
    std::map<std::pair<int, int>, int> found;
    for (const OpenBlock& block : step.blocks) {
      const auto [known, is_new] = numbers_.try_emplace(core::to_text(parts_json(block), -1), core::count_of(numbers_));
      if (is_new) text += (text.empty() ? "" : ",") + known->first;
      found[{block.program, block.block}] = known->second;
    }
    return found;
  }

  std::string text;

 private:
  std::map<std::string, int> numbers_;
};

}  // namespace

std::string perfetto_timeline(const Scenario& scenario, const std::vector<JobRecord>& records) {
  std::string events;
  const auto add = [&](const Json& event) { events += (events.empty() ? "" : ",") + core::to_text(event, -1); };
  Layers layers;
  int first_process = 1;
  for (std::size_t job = 0; job < records.size(); ++job) {
    const auto& step = records[job].step;
    if (!step) continue;
    for (int program = 0; program < core::count_of(step->programs); ++program) {
      add({{"ph", "M"},
           {"name", "process_name"},
           {"pid", first_process + program},
           {"args", {{"name", scenario.jobs[job].name + ": " + step->programs[program]}}}});
    }
    const auto layer_of = layers.add(*step);
    std::vector<Lanes> lanes(step->programs.size());
    auto spans = step->timeline;
    std::ranges::stable_sort(spans, {}, &Span::start);
    for (const Span& span : spans) {
      const int process = first_process + span.program;
      const auto [thread, is_new] = lanes[span.program].thread_for(span);
      const std::string kind = core::name_of(span.activity);
      if (is_new)
        add({{"ph", "M"},
             {"name", "thread_name"},
             {"pid", process},
             {"tid", thread},
             {"args", {{"name", span.stream == 0 ? "compute" : kind}}}});
      Json event{{"ph", "X"},
                 {"name", span.name},
                 {"cat", kind},
                 {"pid", process},
                 {"tid", thread},
                 {"ts", microseconds(span.start)},
                 {"dur", static_cast<double>(nanoseconds(span.end) - nanoseconds(span.start)) / 1e3}};
      if (span.microbatch >= 0) event["args"] = {{"microbatch", span.microbatch}};
      if (const auto layer = layer_of.find({span.program, span.block}); layer != layer_of.end())
        event["args"]["layer"] = layer->second;
      add(event);
    }
    first_process += core::count_of(step->programs);
  }
  return "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n" + events + "],\"layers\":[\n" + layers.text + "]}\n";
}

}  // namespace racktwin::sim
