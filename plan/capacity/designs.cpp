#include "plan/capacity/designs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <functional>
#include <iterator>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/files/file.hpp"
#include "core/text.hpp"
#include "plan/capacity/design_run.hpp"
#include "plan/layout/auto_layout.hpp"

namespace racktwin::plan {
namespace {

using core::Node;

bool is_of_site(const Axis& axis) {
  return std::ranges::all_of(
      axis.keys, [](const std::string& key) { return key.starts_with("facility") || key.starts_with("economics"); });
}

/// Whether the site can be resolved without the hardware. Pools inherit the facility, and outages name its parts.
bool stands_apart(const Node& document) {
  return document.find("pools") == nullptr && document.written_at("facility.outages") == nullptr;
}

/// A point's steps on the site's axes, or on the others.
std::vector<int> steps_on(const Space& space, int point, bool of_site) {
  auto steps = space.steps_of(point);
  const bool apart = stands_apart(space.scenarios.front());
  for (std::size_t axis = 0; axis < steps.size(); ++axis) {
    if ((apart && is_of_site(space.axes[axis])) != of_site) steps[axis] = 0;
  }
  return steps;
}

/// The default plant follows the node, so a site is loaded once for each.
std::vector<int> site_steps(const Space& space, int point) {
  const auto all = space.steps_of(point);
  auto steps = steps_on(space, point, true);
  for (std::size_t axis = 0; axis < steps.size(); ++axis) {
    const auto is_of_node = [](const std::string& key) {
      return key == "cluster" || (key + ".").starts_with("cluster.node.");
    };
    if (std::ranges::any_of(space.axes[axis].keys, is_of_node)) steps[axis] = all[axis];
  }
  return steps;
}

/// A facility with its weather and grid loaded, or why it cannot be.
struct Site {
  sim::Scenario scenario;
  Row fault;
};

Site site_of(const Node& document) {
  Node own = document.only({"facility", "economics", "exchange_rates", "assumed"});
  core::assign(own, "cluster.nodes=1");
  if (const Node* node = document.written_at("cluster.node")) own.find("cluster")->put("node", *node);

  Site site;
  site.fault = row_or_reason([&] {
    site.scenario = sim::resolve_scenario(own);
    return Row{};
  });
  return site;
}

/// Moves the hardware and its jobs to the site, as if the two had been resolved together.
void move_to(const sim::Scenario& site, sim::Scenario& scenario) {
  scenario.facility = site.facility;
  scenario.economics = site.economics;

  const auto is_of_site = [](const std::string& text) {
    return text.starts_with("facility") || text.starts_with("economics");
  };
  std::erase_if(scenario.warnings, is_of_site);
  std::ranges::copy_if(site.warnings, std::back_inserter(scenario.warnings), is_of_site);

  for (const char* section : {"facility", "economics"}) scenario.resolved.put(section, *site.resolved.find(section));
  auto& assumed = scenario.resolved.find("assumed")->children;
  const auto is_noted_of_site = [&](const Node& note) { return is_of_site(note.key); };
  std::erase_if(assumed, is_noted_of_site);
  std::ranges::copy_if(site.resolved.find("assumed")->children, std::back_inserter(assumed), is_noted_of_site);
}

/// Gives the open jobs their layouts, and says which in cells. Their steps go into the cache.
Row choose_layouts(OpenScenario& open, const Limits& limits, sim::StepCache& steps) {
  Row row;
  std::map<int, RankedLayout> chosen;
  for (const OpenFleet& fleet : open.fleets) {
    const sim::Job& job = open.scenario.jobs[fleet.index];
    const auto workers = settle(open.scenario, fleet, {limits.first_token, limits.next_token});
    if (!workers) return {Status::infeasible, explain_no_workers(job.name, *job.gpus)};
    row.add(fmt::format("jobs.{}.layout", fleet.index), workers->describe(*job.gpus));
    row.add(fmt::format("jobs.{}.workers", fleet.index), workers->keys());
  }

  for (const auto& [index, choices] : open.jobs) {
    const sim::Job& job = open.scenario.jobs[index];
    const LayoutRanking ranking = search_layouts(open.scenario, job, choices, 1);
    if (ranking.layouts.empty()) return {Status::infeasible, explain_no_layout(open.scenario, job, ranking)};
    const Layout& layout = (chosen[index] = ranking.layouts.front()).layout;
    settle(open.scenario, index, layout);
    const std::string key = fmt::format("jobs.{}.", index);
    row.add(key + "layout", describe(layout));
    row.add(key + "global_batch", std::to_string(job.training().global_batch()));
    row.add(key + "micro", std::to_string(layout.micro));
    row.add(key + "recompute", core::name_of(layout.recompute));
  }
  // What follows from a layout, and each pool's copy of the jobs, are then as in the design's own run.
  if (!open.is_settled()) open.scenario = sim::resolve_scenario(open.scenario.resolved);
  for (const auto& [index, ranked] : chosen) {
    const sim::Job& job = open.scenario.jobs[index];
    const sim::Scenario& pool = open.scenario.home_of(job);
    // A loader's rate follows from the layout, once that is settled.
    const bool is_as_searched =
        pool.fidelity == sim::Fidelity::folded && !job.terms.federation && !job.training().input_rate;
    if (is_as_searched) steps.remember(pool, index, ranked.gpus, ranked.step);
  }
  return row;
}

std::string evaluate_group(const Space& space, const Goals& goals, const std::vector<int>& points,
                           const std::map<std::vector<int>, Site>& sites) {
  OpenScenario open;
  sim::StepCache steps;
  Row layouts = row_or_reason([&] {
    Node document = space.document(points.front());
    if (stands_apart(document)) {
      document.erase("facility");
      document.erase("economics");
    }
    open = open_layouts(document, goals.search_layouts);
    return choose_layouts(open, goals.limits, steps);
  });
  sim::Scenario& scenario = open.scenario;
  std::string lines;
  for (const int point : points) {
    lines += encode(row_or_reason([&] {
      const Site& site = sites.at(site_steps(space, point));
      if (layouts.status != Status::ok) return layouts;
      if (stands_apart(scenario.resolved)) {
        if (site.fault.status != Status::ok) return site.fault;
        move_to(site.scenario, scenario);
      }
      Row row = run_design(scenario, goals, steps);
      row.cells += layouts.cells;
      return row;
    }));
  }
  return lines;
}

void make_paths_absolute(Node& node, const std::string& directory) {
  for (Node& child : node.children) make_paths_absolute(child, directory);
  if (node.key == "name" || node.key == "tenant" ||
      (node.text.find_first_of("./") == std::string::npos && node.key != "trace"))
    return;
  const std::string path = core::beside(std::filesystem::path(directory) / node.where.file, node.text);
  if (std::error_code absent; std::filesystem::exists(path, absent)) node.text = path;
}

}  // namespace

std::vector<Row> evaluate_designs(const Space& space, const Goals& goals, int workers, const Progress& progress) {
  std::map<std::vector<int>, std::vector<int>> by_hardware;
  std::map<std::vector<int>, Site> sites;
  for (int point = 0; point < space.size(); ++point) {
    by_hardware[steps_on(space, point, false)].push_back(point);
    if (const auto [site, is_new] = sites.try_emplace(site_steps(space, point)); is_new)
      site->second = site_of(space.document(point));
  }
  std::vector<std::vector<int>> groups;
  groups.reserve(by_hardware.size());
  for (auto& [steps, points] : by_hardware) groups.push_back(std::move(points));
  std::vector<Row> rows(space.size());
  int done = 0;
  run_in_workers(
      core::sequence(core::count_of(groups)), workers,
      [&](int group) { return evaluate_group(space, goals, groups[group], sites); },
      [&](int group, const TaskResult& result) {
        std::string_view lines = result.output;
        for (const int point : groups[group]) {
          rows[point] = decode_row(lines).value_or(Row{Status::failed, result.failure});
          lines.remove_prefix(lines.find('\n') + 1);
        }
        progress(done += core::count_of(groups[group]), space.size());
      });
  return rows;
}

Node runnable_design(const Space& space, int point, const std::function<std::string(const std::string&)>& cell) {
  Node document = space.document(point);
  make_paths_absolute(document, space.directory);
  if (const std::string seed = cell("plan.fault_seed"); !seed.empty()) core::assign(document, "failures.seed=" + seed);

  Node* jobs = document.find("jobs");
  for (int index = 0; jobs != nullptr && index < core::count_of(core::Reader::items(*jobs)); ++index) {
    const auto text = [&](const std::string& key) { return cell(fmt::format("jobs.{}.{}", index, key)); };
    const auto count = [&](const std::string& key) { return static_cast<int>(core::parse_count(text(key))); };
    if (!text("workers").empty()) write_workers(text("workers"), jobs->children[index]);
    if (text("micro").empty()) continue;
    write_layout({count("parallelism.tensor"), count("parallelism.pipeline"), count("parallelism.virtual_stages"),
                  count("parallelism.context"), count("parallelism.expert"), count("parallelism.zero"), count("micro"),
                  static_cast<workloads::Recompute>(core::choose(text("recompute"), names(workloads::Recompute{})))},
                 count("global_batch"), jobs->children[index]);
  }
  return document;
}

}  // namespace racktwin::plan
