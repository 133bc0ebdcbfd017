#include "plan/compare/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/files/file.hpp"
#include "core/settings/catalog.hpp"
#include "core/spoken.hpp"
#include "core/text.hpp"
#include "plan/compare/work.hpp"
#include "sim/scenario/scenario.hpp"

namespace racktwin::plan {
namespace {

using core::Node;

constexpr double least_change = 5e-4;

std::string written_value(const Node* node) {
  if (node == nullptr) return "";
  return core::to_flow(node->kind == Node::Kind::list && node->children.size() == 1 ? node->children.front() : *node);
}

/// What the catalog has under the name of `section`, if it is a preset.
std::optional<Node> preset_of(const Node* section) {
  const std::string name = section != nullptr ? section->text_of("name") : "";
  for (const auto& kind : name.empty() ? core::Names{} : core::catalog::kinds()) {
    if (!core::catalog::has(kind, name)) continue;
    Node preset = Node::scalar(name);
    core::catalog::expand(preset, kind);
    if (std::ranges::all_of(preset.children, [&](const Node& child) { return section->find(child.key) != nullptr; }))
      return preset;
  }
  return std::nullopt;
}

/// The same place in each design, and in the preset that explains it there.
struct Place {
  const Node* written = nullptr;
  const Node* preset = nullptr;
};

std::vector<std::string> keys_under(const std::vector<Place>& places) {
  std::vector<std::string> keys;
  for (const auto& place : places) {
    for (std::size_t i = 0; place.written != nullptr && i < place.written->children.size(); ++i) {
      const std::string key =
          place.written->kind == Node::Kind::list ? std::to_string(i) : place.written->children[i].key;
      if (std::ranges::find(keys, key) == keys.end()) keys.push_back(key);
    }
  }
  return keys;
}

void find_differences(std::vector<Place> places, const std::string& path, std::vector<InputDifference>& found) {
  const auto by_design = [&](const std::function<std::string(const Place&)>& text_at) {
    std::vector<std::string> values(places.size());
    std::ranges::transform(places, values.begin(), text_at);
    return values;
  };
  const auto differ = [](const std::vector<std::string>& values) {
    return std::ranges::count(values, values.front()) < std::ssize(values);
  };
  const auto values = by_design([](const Place& place) { return written_value(place.written); });
  if (!differ(values)) return;
  if (path == "jobs" || path == "pools" || std::ranges::any_of(places, [](const Place& place) {
        return place.written != nullptr && place.written->kind == Node::Kind::map;
      })) {
    std::deque<std::optional<Node>> presets;
    const auto names =
        by_design([](const Place& place) { return place.written != nullptr ? place.written->text_of("name") : ""; });
    if (!path.empty() && differ(names)) {
      found.push_back({path, names});
      for (auto& place : places) {
        if (const auto& preset = presets.emplace_back(preset_of(place.written))) place.preset = &*preset;
      }
    }
    for (const auto& key : keys_under(places)) {
      if (key == "name" || key == "based_on" || (path.empty() && (key == "assumed" || key == "version"))) continue;
      std::vector<Place> inner;
      inner.reserve(places.size());
      for (const auto& [written, preset] : places)
        inner.push_back(
            {written != nullptr ? written->find(key) : nullptr, preset != nullptr ? preset->find(key) : nullptr});
      find_differences(inner, path.empty() ? key : fmt::format("{}.{}", path, key), found);
    }
    return;
  }
  const auto is_explained = [](const Place& place) {
    return written_value(place.written) == written_value(place.preset);
  };
  if (!std::ranges::all_of(places, is_explained)) found.push_back({path, values});
}

bool are_alike(double one, double other) {
  return one == other || std::abs(one - other) < least_change * std::min(std::abs(one), std::abs(other));
}

/// As a share of the base's size, so that its sign is that of the difference.
std::optional<double> change_from(double base, double value) {
  return base != 0 && std::isfinite(base) ? std::optional((value - base) / std::abs(base)) : std::nullopt;
}

bool is_feasible(const Design& design) { return design.summary.value("feasible", true); }

std::optional<std::string> unequal_work_of(const std::vector<Design>& designs) {
  std::vector<Work> works;
  for (const Design& design : designs) {
    if (is_feasible(design)) works.push_back(work_of(design.summary));
  }
  return describe_unequal(works);
}

/// For each feasible design that is the best at something, a clause that says at what.
core::Names winners_among(const std::vector<Design>& designs, const std::vector<std::string>& names) {
  const auto value_of = [&](std::size_t design, const char* key) {
    return is_feasible(designs[design]) ? figure_at(designs[design].summary, key).value_or(HUGE_VAL) : HUGE_VAL;
  };

  std::vector<std::pair<std::size_t, core::Names>> winners;
  for (const auto& [key, praise] : {std::pair{"duration_s", "fastest"},
                                    {"cost.total", "cheapest for this run"},
                                    {"cost.capex", "cheapest to buy"},
                                    {"carbon.operational_kg", "cleanest"}}) {
    std::size_t best = 0;
    bool all_alike = true;
    for (std::size_t design = 1; design < designs.size(); ++design) {
      all_alike = all_alike && are_alike(value_of(design, key), value_of(0, key));
      if (value_of(design, key) < value_of(best, key)) best = design;
    }
    if (all_alike || value_of(best, key) == HUGE_VAL) continue;

    auto entry = std::ranges::find(winners, best, [](const auto& winner) { return winner.first; });
    if (entry == winners.end()) entry = winners.insert(entry, {best, {}});
    const std::string change = spoken_change(change_from(value_of(0, key), value_of(best, key)));
    entry->second.push_back(change.empty() ? praise : fmt::format("{} ({})", praise, change));
  }

  core::Names clauses;
  for (const auto& [design, praises] : winners)
    clauses.push_back(
        fmt::format("{} is the {}", names[design], core::replace_all(core::alternatives(praises), " or ", " and ")));
  return clauses;
}

std::string verdict_on(const std::vector<Design>& designs, const Comparison& comparison) {
  const std::vector<std::string>& names = comparison.names;
  const auto feasible = std::ranges::count_if(designs, is_feasible);

  core::Names clauses;
  if (comparison.unequal_work) {
    clauses.push_back(
        fmt::format("The designs do not do the same work ({}), so they are not ranked", *comparison.unequal_work));
  } else if (feasible == 1 && designs.size() > 1) {
    clauses.push_back(names[std::ranges::find_if(designs, is_feasible) - designs.begin()] +
                      " is the only feasible design");
  } else {
    clauses = winners_among(designs, names);
  }
  for (std::size_t design = 0; design < designs.size(); ++design) {
    if (!is_feasible(designs[design])) clauses.push_back(names[design] + " is not feasible");
  }
  if (!clauses.empty()) return core::join(clauses, "; ") + ".";
  if (designs.size() > 1) return "The designs take the same time, and cost and emit the same.";

  const auto said = [&](const char* key) {
    return sim::spoken_figure(key, figure_at(designs.front().summary, key).value_or(0));
  };
  return fmt::format("{} takes {}, costs {} and emits {}CO2e.", names[0], said("duration_s"), said("cost.total"),
                     said("carbon.operational_kg"));
}

}  // namespace

Design read_design(const std::string& folder) {
  const std::string file = folder + "/summary.json";
  if (std::filesystem::exists(folder + "/results.csv") || std::filesystem::exists(folder + "/plan.json"))
    throw core::InputError(
        {folder}, "holds a sweep or a plan; report it by itself, or take a design from it with `racktwin extract`");
  if (!std::filesystem::exists(file))
    throw core::InputError({folder}, "has no summary.json; name a folder that `racktwin run --out` wrote");
  Design design{.summary = core::parse_json(core::read_text(file), file)};
  if (figure_at(design.summary, "format_version") > sim::format_version)
    throw core::InputError({file}, "was written by a newer racktwin; install that one");
  for (const char* key :
       {"format_version", "duration_s", "cluster.gpus", "energy.facility_kwh", "carbon.operational_kg", "cost.total"}) {
    if (!figure_at(design.summary, key))
      throw core::InputError({file}, fmt::format("is damaged: it has no {}; run the scenario again", key));
  }
  if (!design.summary["name"].is_string() || !design.summary["jobs"].is_array() ||
      !design.summary.value("feasible", core::Json(true)).is_boolean())
    throw core::InputError({file}, "is damaged in its name, jobs or feasibility; run the scenario again");
  design.name = design.summary["name"];
  design.scenario = core::load_document(folder + "/scenario.yaml");
  return design;
}

Comparison compare(const std::vector<Design>& designs) {
  Comparison comparison;
  if (designs.empty()) return comparison;
  std::vector<Place> roots;
  for (const Design& design : designs) {
    roots.push_back({&design.scenario});
    const bool is_taken = std::ranges::find(comparison.names, design.name) != comparison.names.end();
    comparison.names.push_back(is_taken ? fmt::format("{} ({})", design.name, roots.size()) : design.name);
  }
  find_differences(roots, "", comparison.inputs);
  for (const sim::Figure& headline : sim::headlines()) {
    ComparedFigure figure{headline};
    for (const Design& design : designs) {
      // A serving job's one step is its whole run.
      const bool says_nothing =
          headline.key == "jobs.0.step_time_s" && figure_at(design.summary, "jobs.0.latency_s.p50");
      const auto value =
          figure.values.emplace_back(says_nothing ? std::nullopt : figure_at(design.summary, headline.key));
      // A gain means nothing in a design that cannot run, or against one.
      const bool is_comparable = value && is_feasible(design) && is_feasible(designs.front());
      figure.changes.push_back(is_comparable ? change_from(figure.values.front().value_or(0), *value) : std::nullopt);
    }
    if (std::ranges::any_of(figure.values, [](auto value) { return value.has_value(); }))
      comparison.figures.push_back(figure);
  }
  comparison.unequal_work = unequal_work_of(designs);
  comparison.verdict = verdict_on(designs, comparison);
  for (std::size_t design = 0; design < designs.size(); ++design) {
    for (const core::Json& warning : designs[design].summary.value("warnings", core::Json::array())) {
      if (warning.is_string())
        comparison.warnings.push_back(comparison.names[design] + ": " + warning.get<std::string>());
    }
  }
  return comparison;
}

std::string spoken_change(std::optional<double> change) {
  if (!change || std::abs(*change) < least_change) return "";
  return *change >= 9 ? core::three_figures(1 + *change) + "x" : fmt::format("{:+.1f}%", 100 * *change);
}

std::vector<core::Names> inputs_table(const Comparison& comparison) {
  std::vector<core::Names> rows{comparison.names};
  rows.back().insert(rows.back().begin(), "");
  for (const auto& [key, values] : comparison.inputs) {
    rows.push_back({key});
    for (const auto& value : values) rows.back().push_back(value.empty() ? "(default)" : value);
  }
  return rows;
}

std::vector<core::Names> figures_table(const Comparison& comparison) {
  auto rows = inputs_table({comparison.names});
  for (const auto& [figure, values, changes] : comparison.figures) {
    rows.push_back({figure.label});
    for (std::size_t design = 0; design < values.size(); ++design) {
      const std::string change = spoken_change(changes[design]);
      rows.back().push_back((values[design] ? sim::spoken_figure(figure.key, *values[design]) : "") +
                            (change.empty() ? "" : " (" + change + ")"));
    }
  }
  return rows;
}

}  // namespace racktwin::plan
