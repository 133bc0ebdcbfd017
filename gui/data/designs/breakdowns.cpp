#include "gui/data/designs/breakdowns.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "core/settings/settings.hpp"
#include "gui/data/wording.hpp"

namespace racktwin::gui {
namespace {

constexpr std::size_t most_parts = 6;

constexpr int part_colours = 10;
constexpr int colour_of_the_rest = 5;

/// The usual parts of each chart come in the order of the colours.
int own_colour(const std::string& part, const std::vector<int>& taken) {
  static const std::vector<core::Names> usual{{"compute", "gpus", "operational", "capital"},
                                              {"tensor_comm", "cpus", "embodied", "maintenance"},
                                              {"data_comm", "node_fans", "energy"},
                                              {"bubble", "boards", "demand"},
                                              {"overlap_slowdown", "chillers", "water"},
                                              {},
                                              {"expert_comm", "air_handlers"},
                                              {"host", "ups"},
                                              {"pipeline_comm", "power_supplies"},
                                              {"input_stall", "switches"}};
  const auto found =
      std::ranges::find_if(usual, [&](const core::Names& parts) { return std::ranges::count(parts, part) > 0; });
  int colour = found != usual.end() ? static_cast<int>(found - usual.begin()) : part_colours - 1;
  while (colour == colour_of_the_rest || std::ranges::count(taken, colour) > 0)
    colour = (colour + part_colours - 1) % part_colours;
  return colour;
}

core::Json parts_of(const Result& result, const QString& subject) {
  if (subject == "carbon")
    return {{"operational", result.at("carbon.operational_kg")}, {"embodied", result.at("carbon.embodied_kg")}};
  return result.at(subject == "step"     ? "jobs.0.step_breakdown_s"
                   : subject == "energy" ? "energy.breakdown_kwh"
                                         : "cost.breakdown");
}

}  // namespace

Stacks stacks_of(const std::vector<Shown>& designs, const QString& subject) {
  std::map<std::string, std::vector<double>> by_part;
  for (std::size_t design = 0; design < designs.size(); ++design) {
    const core::Json parts = parts_of(*designs[design].result, subject);
    for (const auto& [name, value] : parts.items()) {
      if (value.is_number() && value > 0) by_part.try_emplace(name, designs.size()).first->second[design] = value;
    }
  }
  std::vector<std::pair<std::string, std::vector<double>>> ranked(by_part.begin(), by_part.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& part) { return std::ranges::max(part.second); });
  Stacks stacks{subject == "step"     ? "step_s"
                : subject == "energy" ? "energy_kwh"
                : subject == "carbon" ? "carbon_kg"
                                      : "cost.total"};
  for (const auto& [name, values] : ranked) {
    if (stacks.values.size() < most_parts) {
      stacks.parts.push_back(part_name(name));
      stacks.values.push_back(values);
      stacks.colours.push_back(own_colour(name, stacks.colours));
    } else {
      stacks.parts.back() = "other";
      stacks.colours.back() = colour_of_the_rest;
      std::ranges::transform(values, stacks.values.back(), stacks.values.back().begin(), std::plus());
    }
  }
  return stacks;
}

std::vector<StageMemory> memory_of(const Result& result) {
  std::vector<StageMemory> stages;
  for (const core::Json& parts : result.at("jobs.0.memory_by_stage")) {
    StageMemory& stage = stages.emplace_back();
    for (const auto& [key, value] : parts.items()) {
      if (!key.ends_with("_bytes") || !value.is_number() || value == 0) continue;
      stage.bytes += value.get<double>();
      stage.parts.push_back(qt(key).chopped(6) + ": " + spoken(qt(key), value));
    }
  }
  return stages;
}

}  // namespace racktwin::gui
