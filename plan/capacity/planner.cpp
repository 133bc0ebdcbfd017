#include "plan/capacity/planner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/spoken.hpp"
#include "core/text.hpp"
#include "plan/batch/figures.hpp"
#include "plan/capacity/design_run.hpp"
#include "plan/capacity/designs.hpp"
#include "sim/result/assumptions.hpp"
#include "sim/scenario/scenario.hpp"

namespace racktwin::plan {
namespace {

using core::Json;

constexpr std::size_t most_assumptions_told = 4;

class PlanWriter {
 public:
  PlanWriter(const Space& space, const Goals& goals, std::vector<Row> rows, Decision decision)
      : space_(space), goals_(goals), rows_(std::move(rows)), decision_(std::move(decision)) {}

  PlanResult write() && {
    Json summary{{"format_version", sim::format_version},
                 {"name", space_.scenarios.front().text_of("name")},
                 {"feasible", !decision_.front.empty()},
                 {"verdict", verdict()},
                 {"minimize", core::name_of(goals_.minimize)},
                 {"cost_basis", core::name_of(goals_.cost)},
                 {"evaluated", rows_.size()},
                 {"within_limits", decision_.feasible.size()},
                 {"limits", Json::array()},
                 {"reasons", reasons()},
                 {"same_work", !decision_.unequal_work},
                 {"assumptions", assumptions()},
                 {"front", Json::array()}};
    for (const Limit& limit : stated(goals_.limits)) summary["limits"].push_back(limit_json(limit));
    for (const int point : decision_.front) summary["front"].push_back(design_json(point));
    for (const auto& [key, alternatives] :
         {std::pair{"binding", &decision_.binding}, {"remedies", &decision_.remedies}}) {
      summary[key] = Json::array();
      for (const Alternative& alternative : *alternatives) summary[key].push_back(alternative_json(alternative));
    }
    mark_rows();
    files_.insert(files_.begin(), {{"plan.json", core::to_text(summary)},
                                   {"results.csv", results_csv(space_, rows_)},
                                   {"space.json", to_stored(space_)}});
    return {std::move(summary), std::move(files_)};
  }

 private:
  [[nodiscard]] std::string said(int point, const std::string& key) const {
    return sim::spoken_figure(key, rows_[point].figure(key).value());
  }

  [[nodiscard]] std::string label(int point) const {
    if (goals_.is_of_a_purchase()) return space_.labels[point];
    core::Names parts{fmt::format("{} x {}", said(point, "cluster.gpus"), rows_[point].cell("cluster.gpu"))};
    const auto cells = space_.cells(point);
    const auto columns = space_.columns();
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (columns[i] == "cluster.node" || is_key_of_size(columns[i])) continue;
      const std::string key = columns[i].substr(columns[i].rfind('.') + 1);
      parts.push_back(key == "facility" || key == "cooling"
                          ? cells[i]
                          : fmt::format("{} {}", core::replace_all(key, "_", " "), cells[i]));
    }
    return core::join(parts, ", ");
  }

  [[nodiscard]] std::string objective_words() const {
    return goals_.minimize == Objective::npv ? "present value" : core::name_of(goals_.minimize);
  }

  [[nodiscard]] std::string verdict() const {
    if (decision_.front.empty())
      return fmt::format("No design of the {} {}.", core::grouped(std::ssize(rows_)),
                         decision_.remedies.empty() ? "can run" : "keeps every limit");
    if (decision_.unequal_work)
      return fmt::format("The designs do not do the same work ({}), so none is named the best.",
                         *decision_.unequal_work);

    const int best = decision_.front.front();
    const std::string cost =
        said(best, "plan.cost") + (goals_.cost == CostBasis::buy
                                       ? " to buy and run"
                                       : " for this run's share of the purchase and its running costs");
    return fmt::format(
        "The {} design within the limits is {}: {}, and {}.",
        std::array{"cheapest", "fastest", "thriftiest", "cleanest", "cheapest"}[static_cast<int>(goals_.minimize)],
        label(best), cost, said(best, "duration_s"));
  }

  [[nodiscard]] static std::string changes(const Alternative& alternative) {
    core::Names parts;
    for (const auto& [limit, needed] : alternative.relaxations) {
      parts.push_back(fmt::format("{} from {} to {}{}", limit.name, sim::spoken_figure(limit.figure, limit.most),
                                  sim::spoken_figure(limit.figure, needed),
                                  limit.most > 0 ? fmt::format(" (+{})", core::percent(needed / limit.most - 1)) : ""));
    }
    return core::join(parts, " and ");
  }

  [[nodiscard]] Json assumptions() const {
    return decision_.front.empty() ? Json::array() : assumptions_in(rows_[decision_.front.front()]);
  }

  [[nodiscard]] std::string advice_on_work() const {
    std::string remedy =
        "To compare like with like, give each job its `tokens` or `samples`, or with a duration its `gpus`.";
    if (decision_.unit_of_work.empty()) return remedy;
    return fmt::format("They are listed by their {} for the same number of {}. {}", core::name_of(goals_.minimize),
                       decision_.unit_of_work, remedy);
  }

  [[nodiscard]] core::Names reasons() const {
    core::Names lines;
    const std::string objective = figure_of(goals_.minimize);
    for (const Alternative& other : decision_.binding) {
      lines.push_back(fmt::format("The {} limit binds: relaxing {} would bring the {} from {} to {}, with {}.",
                                  other.relaxations.front().limit.name, changes(other), objective_words(),
                                  said(decision_.front.front(), objective), said(other.point, objective),
                                  label(other.point)));
    }
    if (decision_.unequal_work) lines.push_back(advice_on_work());
    if (!decision_.front.empty() && decision_.binding.empty() && !decision_.unequal_work)
      lines.push_back(fmt::format("No limit binds: lifting any one would not lower the {}.", objective_words()));
    for (const Alternative& remedy : decision_.remedies)
      lines.push_back(fmt::format("Relax {}: {} would then do.", changes(remedy), label(remedy.point)));
    const auto cannot_run = [](const Row& row) { return row.status != Status::ok; };
    if (const auto count = std::ranges::count_if(rows_, cannot_run); count > 0)
      lines.push_back(fmt::format("{} cannot run. The first: {}", core::counted(count, "design"),
                                  std::ranges::find_if(rows_, cannot_run)->reason));

    if (const auto said_of_best = decision_.front.empty() ? "" : rows_[decision_.front.front()].cell("warnings");
        !said_of_best.empty())
      lines.push_back(fmt::format("The first design's run warns: {}.", said_of_best));
    if (!assumptions().empty())
      lines.push_back(fmt::format("It assumes {}.", sim::assumptions_line(assumptions(), most_assumptions_told)));
    return lines;
  }

  [[nodiscard]] Json limit_json(const Limit& limit) const {
    const auto is_it = [&](const Alternative& other) { return other.relaxations.front().limit.name == limit.name; };
    Json json{{"name", limit.name},
              {"figure", limit.figure},
              {"most", limit.most},
              {"binds", std::ranges::any_of(decision_.binding, is_it)}};
    if (!decision_.front.empty()) json["best_design"] = rows_[decision_.front.front()].figure(limit.figure).value();
    return json;
  }

  Json alternative_json(const Alternative& alternative) {
    Json json;
    for (const auto& [limit, needed] : alternative.relaxations)
      json["relax"].push_back({{"limit", limit.name}, {"from", limit.most}, {"to", needed}});
    json["design"] = design_json(alternative.point);
    return json;
  }

  /// Also saves its scenario.
  Json design_json(int point) {
    const Row& row = rows_[point];
    const std::string file = fmt::format("designs/{}.yaml", point + 1);
    core::Node document =
        runnable_design(space_, point, [&](const std::string& column) { return std::string(row.cell(column)); });
    document.put("name", core::Node::scalar(label(point)));
    files_.emplace_back(file, core::to_yaml(document));
    Json json{{"row", point + 1},
              {"label", label(point)},
              {"scenario", file},
              {"choices", Json::object()},
              {"layout", row.cell("jobs.0.layout")},
              {"warnings", row.cell("warnings")}};
    for (std::size_t i = 0; const auto& cell : space_.cells(point)) json["choices"][space_.columns()[i++]] = cell;
    json["gpus"] = std::llround(row.figure("cluster.gpus").value());
    for (const auto& [name, key] : {std::pair{"cost", "plan.cost"},
                                    {"duration_s", "duration_s"},
                                    {"energy_kwh", "energy.facility_kwh"},
                                    {"carbon_kg", "plan.carbon_kg"},
                                    {"peak_kw", "energy.peak_kw"},
                                    {"design_kw", "energy.design_kw"},
                                    {"racks", "plan.racks"},
                                    {"deadline_chance", "plan.deadline_chance"}}) {
      if (const auto value = row.figure(key)) json[name] = *value;
    }
    return json;
  }

  /// A design that breaks a limit is infeasible in the table, with the limit as its reason.
  void mark_rows() {
    const std::set<int> front(decision_.front.begin(), decision_.front.end());
    for (int point = 0; point < core::count_of(rows_); ++point) {
      Row& row = rows_[point];
      if (row.status != Status::ok) continue;
      core::Names broken;
      for (const Limit& limit : stated(goals_.limits)) {
        if (row.figure(limit.figure) > limit.most)
          broken.push_back(fmt::format("{} {} is past {}", limit.name, said(point, limit.figure),
                                       sim::spoken_figure(limit.figure, limit.most)));
      }
      row.add("plan.on_front", front.contains(point) ? "true" : "false");
      row.status = broken.empty() ? Status::ok : Status::infeasible;
      row.reason = core::join(broken, "; ");
    }
  }

  const Space& space_;
  const Goals& goals_;
  std::vector<Row> rows_;
  Decision decision_;
  core::Files files_;
};

}  // namespace

PlanResult write_plan(const Space& space, const Goals& goals, std::vector<Row> rows, Decision decision) {
  if (std::ranges::count(rows, Status::invalid, &Row::status) == std::ssize(rows))
    throw core::InputError({space.scenarios.front().where.file}, rows.front().reason);
  return PlanWriter(space, goals, std::move(rows), std::move(decision)).write();
}

PlanResult plan_choices(const Space& space, const Goals& goals, int workers, const Progress& progress) {
  auto rows = evaluate_designs(space, goals, workers, progress);
  Decision decision = decide(rows, goals);
  return write_plan(space, goals, std::move(rows), std::move(decision));
}

}  // namespace racktwin::plan
