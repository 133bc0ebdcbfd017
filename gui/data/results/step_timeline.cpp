#include "gui/data/results/step_timeline.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/files/file.hpp"
#include "gui/data/columns.hpp"
#include "gui/data/wording.hpp"

namespace racktwin::gui {
namespace {

std::vector<StepTimeline::Part> parts_in(const core::Json& layer) {
  std::vector<StepTimeline::Part> parts;
  for (const core::Json& part : layer) {
    const double start = part.at("ts").get<double>() * 1e-6;
    parts.push_back({start, start + part.at("dur").get<double>() * 1e-6, qt(part.at("name")), qt(part.at("cat")),
                     part.at("collective")});
  }
  return parts;
}

StepTimeline timeline_of(const core::Json& events, const core::Json& layers) {
  using Thread = std::pair<int, int>;
  std::map<int, QString> processes;
  std::map<Thread, QString> threads;
  for (const core::Json& event : events) {
    if (event.at("ph") != "M") continue;
    const QString name = qt(event.at("args").at("name"));
    (event.contains("tid") ? threads[{event.at("pid"), event.at("tid")}] : processes[event.at("pid")]) = name;
  }
  std::vector<std::pair<Thread, QString>> ordered(threads.begin(), threads.end());
  std::ranges::stable_sort(ordered, {}, [](const auto& thread) {
    return std::tuple(thread.first.first, thread.second != "compute", thread.second);
  });
  StepTimeline timeline;
  std::map<Thread, int> lane_of;
  std::optional<int> process;
  for (const auto& [thread, name] : ordered) {
    if (std::exchange(process, thread.first) != thread.first) timeline.programs.push_back(processes[thread.first]);
    lane_of[thread] = core::count_of(timeline.lanes);
    timeline.lanes.push_back({core::count_of(timeline.programs) - 1, name});
  }
  for (const core::Json& layer : layers) timeline.layers.push_back(parts_in(layer));

  Labels activities;
  Labels names;
  for (const core::Json& event : events) {
    if (event.at("ph") != "X") continue;
    const double start = event.at("ts").get<double>() * 1e-6;
    const core::Json args = event.value("args", core::Json::object());
    const int layer = args.value("layer", -1);
    timeline.spans.push_back({start, start + event.at("dur").get<double>() * 1e-6,
                              lane_of.at({event.at("pid"), event.at("tid")}), activities.number_of(event.at("cat")),
                              names.number_of(event.at("name")), args.value("microbatch", -1),
                              layer < core::count_of(layers) ? layer : -1});
  }
  timeline.activities = activities.all();
  timeline.names = names.all();
  return timeline;
}

}  // namespace

StepTimeline read_timeline(const Result& result) {
  const std::string file = result.file("timeline.json");
  const core::Json trace = core::parse_json(core::read_text(file), file);
  try {
    return timeline_of(trace.at("traceEvents"), trace.value("layers", core::Json::array()));
  } catch (const std::exception&) {
    throw core::InputError({file}, "is not a timeline that racktwin wrote; run the scenario again");
  }
}

}  // namespace racktwin::gui
