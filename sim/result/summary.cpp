#include "sim/result/summary.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/arithmetic.hpp"
#include "core/tables/table.hpp"
#include "sim/figures/figure.hpp"
#include "sim/result/assumptions.hpp"
#include "sim/result/fabric_summary.hpp"
#include "sim/result/facility_summary.hpp"
#include "sim/result/job_summary.hpp"
#include "sim/result/operations_files.hpp"
#include "sim/result/operations_summary.hpp"
#include "sim/result/timeline.hpp"
#include "sim/scenario/as_built.hpp"
#include "sim/work/notes.hpp"

namespace racktwin::sim {
namespace {

using core::Json;

std::string facility_series(const Campaign& campaign) {
  std::string table =
      "time,duration_s,busy_gpus,cap_w,it_kw,facility_kw,pue,dry_bulb_c,wet_bulb_c,supply_c,gpu_c,water_l_per_h,carbon_"
      "g_per_kwh,price_usd_per_mwh\n";
  for (const Interval& at : campaign.intervals) {
    const auto& draw = at.plant.power;
    table += fmt::format(
        "{},{:.9g},{:.8g},{:.5g},{:.9g},{:.9g},{:.6g},{:.4g},{:.4g},{:.4g},{:.4g},{:.6g},{:.8g},{:.8g}\n",
        core::to_iso(at.start + Seconds(1e-3)), at.length.value(), at.busy_gpus, at.cap.value(), draw.it() / kilowatt,
        draw.total() / kilowatt, draw.it() > Watts{} ? draw.total() / draw.it() : 1, in_celsius(at.outdoors.dry_bulb),
        in_celsius(power::wet_bulb(at.outdoors)), in_celsius(at.plant.gpu_supply), in_celsius(at.gpu_temperature),
        (at.plant.water * hour).value(), at.carbon / gram_per_kwh, at.price / dollar_per_mwh);
  }
  return table;
}

std::string link_loads(const Scenario& scenario, const Campaign& campaign) {
  const topology::Fabric& fabric = *scenario.cluster.fabric;
  std::string table = "job,tier,link,capacity_bytes_per_s,load_bytes_per_s,traffic,id\n";
  for (std::size_t job = 0; job < campaign.jobs.size(); ++job) {
    const auto& step = campaign.jobs[job].step;
    if (!step) continue;
    for (const LinkLoad& load : step->links) {
      const topology::Link link = fabric.links()[load.link];
      table += core::csv_line({scenario.jobs[job].name, fabric.tier_of(load.link), fabric.link_name(load.link),
                               fmt::format("{:.0f}", link.capacity.value()), fmt::format("{:.0f}", load.load.value()),
                               step->communicators[load.cause], std::to_string(load.link)});
    }
  }
  return table;
}

/// Adds the pool's to `totals`.
Json summarise_pool(const Scenario& whole, const Campaign& run, int pool, std::vector<Totals>& totals) {
  const Scenario& scenario = whole.pool(pool);
  const Campaign& campaign = run.pool(pool);
  const AsBuilt built(scenario);
  Notes notes{.warnings = scenario.warnings};
  for (const auto& dropped : scenario.dropped_work) notes.rule_out(dropped);

  Json summary{{"format_version", format_version},
               {"name", scenario.name},
               {"start", core::to_iso(scenario.start_time())},
               {"duration_s", campaign.ledger.duration.value()},
               {"feasible", true},
               {"infeasible_because", Json::array()},
               {"fidelity", core::name_of(scenario.fidelity)},
               {"seed", scenario.seed},
               {"calibration", scenario.calibration()},
               {"cluster", summarise_cluster(scenario.cluster)},
               {"fabric", summarise_fabric(scenario.cluster, built)},
               {"jobs", Json::array()}};
  summary["fabric"]["hot_links"] = hot_links(scenario, campaign.jobs);
  for (int job = 0; job < core::count_of(scenario.jobs); ++job) {
    Json& listed = summary["jobs"].emplace_back(Json::object());
    if (run.history->roster.entries[job].pool != pool) continue;
    listed = summarise_job(scenario, scenario.jobs[job],
                           with_stall_in_step(campaign.jobs[job], scenario.jobs[job].work().step_count()), notes);
    add_job_operations(whole, *run.history, job, listed);
  }

  write_figures(totals.emplace_back(totals_of(scenario, built, campaign)), summary);
  if (!scenario.rates_note.empty()) summary["cost"]["exchange_rates"] = scenario.rates_note;
  for (const auto& shortfall : plant_shortfalls(scenario, built, campaign)) notes.rule_out(shortfall);
  for (const SiteTotals& site : run.sites) {
    if (const auto shortfall = limit_shortfall(scenario.facility, site); shortfall && site.pool == pool)
      notes.rule_out(*shortfall);
  }
  for (const auto& warning : facility_warnings(scenario, campaign)) notes.warnings.push_back(warning);
  for (const auto& tier : scenario.storage) {
    const double units = tier.units_for(scenario.cluster.nodes);
    summary["storage"].push_back({{"name", tier.name},
                                  {"units", units},
                                  {"usable_bytes", tier.usable(scenario.cluster.nodes).value()},
                                  {"read_bytes_per_s", (units * tier.read).value()},
                                  {"write_bytes_per_s", (units * tier.write / tier.overhead).value()},
                                  {"power_kw", units * tier.power / kilowatt}});
  }
  summary["infeasible_because"] = notes.shortfalls;
  summary["warnings"] = notes.warnings;
  return summary;
}

/// Lists each pool's own sections under `pools`, and puts the jobs and notes of all in place of the main one's.
void add_pools(const Scenario& scenario, const Campaign& campaign, std::vector<Totals>& totals, Json& summary) {
  for (int index = 0; index < scenario.pool_count(); ++index) {
    const std::string& name = scenario.pool(index).written_cluster.name;
    const Json pool = index == 0 ? summary : summarise_pool(scenario, campaign, index, totals);
    Json& listed = summary["pools"].emplace_back(Json{{"name", name}});
    for (const char* section : {"cluster", "fabric", "energy", "carbon", "cost"}) listed[section] = pool[section];
    if (index == 0) continue;

    for (std::size_t job = 0; job < scenario.jobs.size(); ++job) {
      if (campaign.history->roster.entries[job].pool == index) summary["jobs"][job] = pool["jobs"][job];
    }
    for (const char* list : {"warnings", "infeasible_because"}) {
      for (const std::string note : pool[list]) summary[list].push_back(fmt::format("{}: {}", name, note));
    }
  }
}

}  // namespace

Json summarise(const Scenario& scenario, const Campaign& campaign) {
  std::vector<Totals> totals;
  Json summary = summarise_pool(scenario, campaign, 0, totals);
  if (!scenario.pools.empty()) {
    add_pools(scenario, campaign, totals, summary);

    // Pools on one site peak at different times.
    Totals all = combined(totals);
    all.peak = {};
    for (const SiteTotals& site : campaign.sites) all.peak += site.peak;
    write_figures(all, summary);
  }

  add_job_footprints(scenario, campaign, totals, summary["jobs"]);
  summary["feasible"] = summary["infeasible_because"].empty();
  for (const auto& late : missed_deadlines(scenario, *campaign.history)) summary["warnings"].push_back(late);
  if (scenario.has_known_lengths()) summary["known_gpu_hours"] = known_work(scenario, campaign.history->roster);
  summary["assumptions"] = list_assumptions(scenario, summary);

  add_logged_jobs(*campaign.history, summary["jobs"]);
  if (has_operations(scenario)) summary["operations"] = summarise_operations(scenario, campaign);
  return summary;
}

core::Files result_files(const Scenario& scenario, const Campaign& campaign, const Json& summary) {
  core::Files files = operations_files(scenario, *campaign.history);
  files.insert(files.begin(), {{"summary.json", core::to_text(summary)},
                               {"scenario.yaml", core::to_yaml(scenario.resolved)},
                               {"facility.csv", facility_series(campaign)},
                               {"links.csv", link_loads(scenario, campaign)},
                               {"timeline.json", perfetto_timeline(scenario, campaign.history->records)}});
  for (int pool = 1; pool < scenario.pool_count(); ++pool) {
    files.emplace_back(fmt::format("pools/{}/facility.csv", pool), facility_series(campaign.pool(pool)));
    files.emplace_back(fmt::format("pools/{}/links.csv", pool), link_loads(scenario.pool(pool), campaign.pool(pool)));
  }
  return files;
}

}  // namespace racktwin::sim
