#include "plan/purchase/platform.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/arithmetic.hpp"
#include "core/limits.hpp"
#include "core/spoken.hpp"
#include "core/text.hpp"
#include "plan/batch/figures.hpp"
#include "plan/capacity/design_run.hpp"
#include "plan/capacity/steady_year.hpp"
#include "plan/purchase/appraisal.hpp"
#include "plan/purchase/doubts.hpp"
#include "plan/purchase/sources.hpp"
#include "sim/scenario/sizing.hpp"
#include "sim/scheduler/roster.hpp"
#include "topology/shapes/host_list.hpp"

namespace racktwin::plan {
namespace {

/// What a timetable of later years is taken to fill, and a queue of small jobs before its waits grow long.
constexpr double usual_packing = 0.9;
constexpr double background_utilization = 0.8;
constexpr int sizes_proposed = 14;
/// Planned jobs go ahead of a log's.
constexpr const char* planned_priority = "priority=1e9";

/// A GPU that no cloud lists is taken to cost its node's price each year.
Rents rents_of(const topology::Node& node) {
  const Rent on_demand = node.gpu.on_demand > Rent{} ? node.gpu.on_demand : node.price() / node.gpus / year;
  return {std::max(on_demand, Dollars(1e-9) / hour), node.gpu.reserved, node.gpu.spot};
}

SiteYear site_year(const core::Json& summary, double load) {
  return {load,
          utilities_a_year(summary),
          figure_a_year(summary, "energy.facility_kwh") * kilowatt_hour,
          figure_a_year(summary, "energy.it_kwh") * kilowatt_hour,
          Kilograms(figure_a_year(summary, "carbon.operational_kg")),
          Kilograms(figure_a_year(summary, "energy.water_l"))};
}

/// Runs the site idle, serving alone and full, and prices it. Returns the summary of the last. Runs fill the site and
/// leave it, and fans make that dearer than a steady mean load, so their share lies on the line between the last two.
core::Json value_site(const SteadyYear& steady, const std::vector<bool>& is_quoted, Valuation& valuation) {
  const sim::Scenario& hardware = steady.hardware();
  Needs serving = valuation.needs;
  serving.batches.clear();
  const YearlyUse first = use_in_year(serving, 0);
  std::vector<int> usual;
  std::vector<int> all;
  for (int index = 0; index < hardware.pool_count(); ++index) {
    const sim::Scenario& pool = hardware.pool(index);
    all.push_back(pool.cluster.gpus());
    usual.push_back(std::clamp(static_cast<int>(std::lround(first.load[index])), 0, all.back()));
    valuation.lots.push_back({pool.cluster.node.name,
                              (pool.cluster.nodes + pool.failures.spares) * pool.cluster.node.price(),
                              is_quoted[index]});
  }

  core::Json summary;
  for (const std::vector<int>& busy : {std::vector<int>{}, usual, all}) {
    const int load = std::accumulate(busy.begin(), busy.end(), 0);
    if (!valuation.site.empty() && valuation.site.back().load == load) continue;
    summary = steady.with(busy);
    valuation.site.push_back(site_year(summary, load));
  }

  const auto price = [&](const std::string& part) {
    return Dollars(figure_at(summary, "cost.capex_breakdown." + part).value());
  };
  valuation.equipment = price("network") + price("storage");
  valuation.plant = price("plant");
  valuation.it_capacity = figure_at(summary, "energy.it_capacity_kw").value() * kilowatt;
  valuation.floor = floor_area(hardware);
  return summary;
}

/// What limits and objectives read. Energy and carbon include the rented GPUs', so that renting hides none.
core::Json limited_figures(const core::Json& full, const core::Json& appraisal, const Valuation& valuation) {
  const Books& books = valuation.books;
  double energy = 0;
  double carbon = figure_a_year(full, "carbon.embodied_kg") * (books.economics.hardware_life / year) *
                  std::ceil(books.horizon / books.economics.hardware_life - 1e-9);
  double pue = 1;
  double water = 0;
  for (const core::Json& each : appraisal["years"]) {
    const double share = books.share_of_year(each["year"]);
    energy += share * (each["energy_kwh"].get<double>() + each["rented_kwh"].get<double>());
    carbon += share * (each["carbon_kg"].get<double>() + each["rented_carbon_kg"].get<double>());
    pue = std::max<double>(pue, each["pue"]);
    water = std::max<double>(water, each["water_l"]);
  }

  double longest = 0;
  for (const core::Json& service : appraisal["services"]) longest = std::max(longest, service.value("run_s", 0.0));
  return {
      {"duration_s", longest},
      {"cluster", {{"gpus", valuation.needs.gpus + valuation.needs.serving_gpus}, {"nodes", full["cluster"]["nodes"]}}},
      {"energy",
       {{"facility_kwh", energy},
        {"design_kw", full["energy"]["design_kw"]},
        {"peak_kw", full["energy"]["peak_kw"]},
        {"pue", pue},
        {"water_l", water}}},
      {"plan",
       {{"npv", appraisal["npv"]},
        {"cost", appraisal["cash_flow"][0]["purchase"]},
        {"carbon_kg", carbon},
        {"racks", figure_at(full, "fabric.node_racks").value() + figure_at(full, "fabric.switch_racks").value()},
        {"floor_m2", valuation.floor.value()}}}};
}

void add_trial_notes(const TrialResult& trial, const std::string& job, core::Json& design) {
  for (core::Json assumption : trial.assumptions) {
    const std::string key = assumption["key"];
    const bool is_of_job = key.starts_with("jobs.0.");
    if (is_of_job) assumption["key"] = core::replace_all(key, "jobs.0.", "jobs." + job + ".");
    const auto is_same = [&](const core::Json& other) { return other["key"] == assumption["key"]; };
    if ((is_of_job || key.starts_with("failures.")) && std::ranges::none_of(design["assumptions"], is_same))
      design["assumptions"].push_back(std::move(assumption));
  }
  for (const core::Json& warning : trial.warnings) {
    if (std::ranges::count(design["warnings"], warning) == 0) design["warnings"].push_back(warning);
  }
}

void widen(ErrorBand& band, const ErrorBand& other) {
  band = {std::min(band.low, other.low), std::max(band.high, other.high)};
}

}  // namespace

Platform::Platform(core::Node document, std::optional<core::Node> servers, const Brief& brief,
                   const std::map<int, WorkerShortlist>& shortlists)
    : document_(std::move(document)), servers_(std::move(servers)), brief_(brief) {
  const auto quote = [&](core::Node& hardware) {
    const bool is_written = hardware.written_at("cluster.node.gpu.price") != nullptr;
    const auto is_of_nodes = [](const Quote& each) { return each.per <= Quote::Per::rack; };
    is_quoted_.push_back(std::ranges::any_of(apply_quotes(brief.quotes, hardware), is_of_nodes) || is_written);
    return smallest_cluster(hardware).node;
  };
  node_ = quote(document_);
  serving_node_ = servers_ ? quote(*servers_) : node_;
  measure_background();

  for (const Wanted& wanted : brief.wanted) {
    if (!objection_.empty()) return;
    if (!wanted.serves) {
      if (jobs_.emplace_back(document_, node_, wanted, brief.goals).thrifty().empty())
        objection_ = jobs_.back().objection();
    } else if (auto fleet = size_fleet(servers_.value_or(document_), wanted, shortlists.at(wanted.index))) {
      fleets_.push_back({wanted, std::move(*fleet)});
    } else {
      objection_ =
          fmt::format("no workers of {} fit {} and keep its limits on latency", wanted.terms.job, serving_node_.name);
    }
  }
}

/// A cluster that holds any job of the log shows all of its work.
void Platform::measure_background() {
  if (document_.written_at("scheduler.job_log") == nullptr && document_.written_at("scheduler.arrivals") == nullptr)
    return;
  constexpr int roomy_gpus = 16384;
  core::Node logged = document_;
  logged.erase("jobs");
  core::assign(logged, fmt::format("cluster.nodes={}", sim::nodes_for_gpus(node_, roomy_gpus)));
  const sim::Scenario scenario = sim::resolve_scenario(std::move(logged));

  Seconds gpu_time;
  Seconds last_arrival;
  Seconds longest;
  for (const sim::Entry& entry : sim::Roster(scenario, scenario.seed).entries) {
    gpu_time += entry.gpus * entry.length / scenario.speed;
    last_arrival = std::max(last_arrival, entry.submit);
    longest = std::max(longest, entry.length);
    widest_background_ = std::max(widest_background_, entry.gpus);
  }
  background_gpus_ = gpu_time / std::max({last_arrival, longest, hour});
}

int Platform::serving_gpus() const {
  int gpus = 0;
  for (const SizedServing& serving : fleets_) gpus += serving.fleet.held;
  return gpus;
}

int Platform::set_aside() const {
  const double background = std::max<double>(widest_background_, background_gpus_ / background_utilization);
  return (servers_ ? 0 : serving_gpus()) + node_.gpus * static_cast<int>(std::ceil(background / node_.gpus));
}

std::vector<int> Platform::proposed_sizes() const {
  const double last = brief_.goals.horizon.value() / year - 1;
  const auto grown = [&](const Wanted& wanted) {
    return std::max(1.0, std::pow(1 + wanted.terms.growth, std::ceil(last)));
  };
  double first_runs = 0;
  double last_year = set_aside();
  int widest = 0;
  for (const RunSizer& job : jobs_) {
    const SizedRun& run = *job.thrifty().front();
    const double mean_gpus = runs_in_a_year(job.wanted()) * (run.gpu_time() / year);
    first_runs += mean_gpus;
    last_year += mean_gpus * grown(job.wanted()) / usual_packing;
    widest = std::max(widest, run.held);
  }
  for (const auto& [wanted, fleet] : fleets_) last_year += servers_ ? 0 : fleet.held * (grown(wanted) - 1);

  const double needed = std::max(1.0, set_aside() + std::max<double>(widest, first_runs));
  const double least = brief_.goals.rent == Renting::any ? needed / 4 : needed;
  const double most = std::min<double>(std::max(last_year, 1.6 * needed), core::most_gpus / 8.0);
  std::vector<int> sizes;
  for (int step = 0; step < sizes_proposed; ++step) {
    const double gpus = least * std::pow(most / least, step / (sizes_proposed - 1.0));
    const int nodes = sim::nodes_for_gpus(node_, static_cast<int>(std::ceil(gpus)));
    if (sizes.empty() || nodes > sizes.back()) sizes.push_back(nodes);
  }
  return sizes;
}

int Platform::nodes_of(const core::Node& size) const {
  core::Node sized = document_;
  for (const core::Node& key : size.children) core::assign(sized, "cluster." + key.key, key);
  sim::size_in_nodes(sized);
  const int nodes = static_cast<int>(
      std::clamp<std::int64_t>(core::parse_count(sized.nearest("cluster.nodes").text), 1, topology::most_nodes));
  return sim::nodes_for_gpus(node_, nodes * node_.gpus);
}

core::Node Platform::hardware_with(int nodes) const {
  core::Node document = document_;
  core::assign(document, fmt::format("cluster.nodes={}", nodes));
  if (!servers_) return document;

  core::Node pool = servers_->only({"cluster", "fabric"});
  pool.find("cluster")->erase("name");
  pool.put("name", core::Node::scalar(serving_pool));
  core::assign(pool, fmt::format("cluster.nodes={}", sim::nodes_for_gpus(serving_node_, serving_gpus())));
  document.put("pools", {.kind = core::Node::Kind::list, .children = {pool}});
  return document;
}

core::Node Platform::first_year(int nodes, const Division& division) const {
  core::Node document = hardware_with(nodes);
  const std::string main = document.nearest("cluster").text_of("name");
  core::Node jobs{.kind = core::Node::Kind::list};
  const auto add = [&](core::Node job, bool serves) -> core::Node& {
    if (background_gpus_ > 0) core::assign(job, planned_priority);
    if (servers_) job.put("pool", core::Node::scalar(serves ? serving_pool : main.empty() ? "main" : main));
    return jobs.children.emplace_back(std::move(job));
  };

  int room = servers_ ? core::most_gpus : nodes * node_.gpus;
  for (const SizedServing& serving : fleets_) {
    if (serving.fleet.held > room) continue;
    room -= serving.fleet.held;
    add(serving.fleet.job, true);
  }
  for (std::size_t job = 0; job < jobs_.size(); ++job) {
    const StandingDemand& terms = jobs_[job].wanted().terms;
    for (int number = 1; const Seconds start : division.starts[job]) {
      core::Node& run = add(division.runs[job]->job, false);
      if (number > 1) run.put("name", core::Node::scalar(fmt::format("{}-{}", terms.job, number)));
      core::assign(run, fmt::format("submit={:.0f} s", start.value()));
      core::assign(run, "deadline=" + core::write_quantity(terms.deadline->value(), Seconds::dimension));
      ++number;
    }
  }
  document.put("jobs", jobs);
  core::assign(document, "duration=1 year");
  return document;
}

Needs Platform::needs_of(int nodes, const Division& division) const {
  Needs needs{.gpus = nodes * node_.gpus,
              .serving_gpus = servers_ ? sim::nodes_for_gpus(serving_node_, serving_gpus()) * serving_node_.gpus : 0,
              .rents = rents_of(node_),
              .serving_rents = rents_of(serving_node_)};
  double left_by_serving = needs.gpus;
  for (const auto& [wanted, fleet] : fleets_) {
    needs.fleets.push_back({fleet.needed_gpus, fleet.daily, wanted.terms.growth, fleet.draw_share});
    left_by_serving -= servers_ ? 0 : fleet.needed_gpus;
  }
  for (std::size_t job = 0; job < jobs_.size(); ++job) {
    const SizedRun& run = *division.runs[job];
    const StandingDemand& terms = jobs_[job].wanted().terms;
    const double duty = *terms.runs_a_year * (run.expected / year);
    needs.batches.push_back({duty * run.held, terms.growth, run.draw_share * run.gpus / run.held, std::min(1.0, duty),
                             1 - run.goodput, !division.starts[job].empty(), *terms.deadline == year});
  }
  if (background_gpus_ > 0) needs.batches.push_back({.mean_gpus = background_gpus_, .can_wait = true});

  const double filled = (division.gpu_time / year + background_gpus_) / std::max(1.0, left_by_serving) * (1 + 1e-9);
  needs.usable_share = std::min(1.0, division.has_room_for_all ? std::max(filled, usual_packing) : filled);
  return needs;
}

core::Json Platform::services_of(const Division& division) const {
  core::Json services = core::Json::array();
  for (std::size_t job = 0; job < jobs_.size(); ++job) {
    const SizedRun& run = *division.runs[job];
    const StandingDemand& terms = jobs_[job].wanted().terms;
    services.push_back({{"job", terms.job},
                        {"gpus", run.gpus},
                        {"layout", run.layout},
                        {"growth", terms.growth},
                        {"mean_gpus", *terms.runs_a_year * (run.gpu_time() / year)},
                        {"tokens", *terms.runs_a_year * run.tokens},
                        {"runs_a_year", *terms.runs_a_year},
                        {"runs_with_room", division.starts[job].size()},
                        {"run_s", run.expected.value()},
                        {"deadline_s", terms.deadline->value()},
                        {"deadline_chance", run.band.chance_within(*terms.deadline / run.expected)}});
  }
  for (const auto& [wanted, fleet] : fleets_) {
    core::Json& service = services.emplace_back(core::Json{{"job", wanted.terms.job},
                                                           {"gpus", fleet.gpus},
                                                           {"layout", fleet.layout},
                                                           {"growth", wanted.terms.growth},
                                                           {"mean_gpus", fleet.needed_gpus / (1 + fleet.daily.swing)},
                                                           {"tokens", fleet.tokens},
                                                           {"requests_per_s", fleet.rate.value()}});
    service.update(fleet.percentiles);
  }
  if (background_gpus_ > 0) services.push_back({{"job", "the log's jobs"}, {"mean_gpus", background_gpus_}});
  return services;
}

void Platform::add_trials(const Division& division, Valuation& valuation, core::Json& design) const {
  for (std::size_t job = 0; job < jobs_.size(); ++job) {
    widen(valuation.run_band, division.runs[job]->band);
    add_trial_notes(*division.runs[job], jobs_[job].wanted().terms.job, design);
  }
  for (const auto& [wanted, fleet] : fleets_) {
    widen(valuation.serving_band, fleet.band);
    add_trial_notes(fleet, wanted.terms.job, design);
  }
}

core::Json Platform::design_with(int nodes) {
  const Goals& goals = brief_.goals;
  const int gpus = nodes * node_.gpus;
  const Division division = divide(jobs_, std::max(0, gpus - set_aside()));
  const bool carries_first_year = division.has_room_for_all && gpus >= set_aside();

  core::Json design{{"gpus", gpus}, {"node", node_.name}, {"scenario", core::to_yaml(first_year(nodes, division))}};
  Valuation valuation{.needs = needs_of(nodes, division)};
  if (servers_) design.update({{"serving_gpus", valuation.needs.serving_gpus}, {"serving_node", serving_node_.name}});
  if (!carries_first_year && goals.rent != Renting::any) {
    design["reason"] = "it is too small for the first year's demand; try more GPUs, or `rent: any`";
    return design;
  }

  const SteadyYear steady(hardware_with(nodes));
  valuation.books = {goals.horizon.value(), goals.accounts, steady.hardware().economics};
  const core::Json full = value_site(steady, is_quoted_, valuation);
  design.update({{"assumptions", full["assumptions"]}, {"warnings", full["warnings"]}});
  add_trials(division, valuation, design);
  add_sources(steady.hardware(), design["assumptions"]);

  design["appraisal"] = appraise(valuation, services_of(division));
  design["figures"] = limited_figures(full, design["appraisal"], valuation);
  design["values"] = value_under_doubt(valuation);

  const auto rents = [](const core::Json& each) { return each["rented_gpus"] > 1e-6; };
  if (goals.rent == Renting::none && std::ranges::any_of(design["appraisal"]["years"], rents))
    design["reason"] = "the demand outgrows it before the horizon; try more GPUs, or `rent: growth`";
  if (full["feasible"] == false) design["reason"] = full["infeasible_because"][0];
  return design;
}

}  // namespace racktwin::plan
