#include "sim/result/summary.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/table.hpp"
#include "sim/result/fabric_summary.hpp"
#include "sim/result/facility_summary.hpp"
#include "sim/result/job_summary.hpp"
#include "sim/result/timeline.hpp"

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
        "{},{:.9g},{},{:.5g},{:.9g},{:.9g},{:.6g},{:.4g},{:.4g},{:.4g},{:.4g},{:.6g},{:.8g},{:.8g}\n",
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
      const topology::Link& link = fabric.links()[load.link];
      table +=
          core::csv_line({scenario.jobs[job].name, topology::link_tier_name(link.tier), fabric.link_name(load.link),
                          fmt::format("{:.0f}", link.capacity.value()), fmt::format("{:.0f}", load.load.value()),
                          step->communicators[load.cause], std::to_string(load.link)});
    }
  }
  return table;
}

}  // namespace

Json summarise(const Scenario& scenario, const Campaign& campaign) {
  auto warnings = scenario.warnings;
  Json summary{{"format_version", format_version},
               {"name", scenario.name},
               {"start", core::to_iso(scenario.start_time())},
               {"duration_s", campaign.ledger.duration.value()},
               {"feasible", campaign.over_site_limit == Seconds{}},
               {"fidelity", core::name_of(scenario.fidelity)},
               {"seed", scenario.seed},
               {"calibration", scenario.calibration()},
               {"cluster", summarise_cluster(scenario.cluster)},
               {"fabric", summarise_fabric(scenario.cluster, campaign.bill)},
               {"jobs", Json::array()}};
  summary["cluster"]["utilization"] = utilization(scenario, campaign);
  summary["fabric"]["hot_links"] = hot_links(scenario, campaign.jobs);
  for (std::size_t job = 0; job < scenario.jobs.size(); ++job) {
    summary["jobs"].push_back(summarise_job(scenario, scenario.jobs[job], campaign.jobs[job], warnings));
    if (summary["jobs"].back()["fits_memory"] == false) summary["feasible"] = false;
  }
  summary.update(summarise_facility(scenario, campaign));
  for (const auto& warning : facility_warnings(scenario, campaign)) warnings.push_back(warning);
  summary["warnings"] = warnings;
  return summary;
}

core::Files result_files(const Scenario& scenario, const Campaign& campaign, const Json& summary) {
  return {{"summary.json", core::to_text(summary)},
          {"scenario.yaml", core::to_yaml(scenario.resolved)},
          {"facility.csv", facility_series(campaign)},
          {"links.csv", link_loads(scenario, campaign)},
          {"timeline.json", perfetto_timeline(scenario, campaign.jobs)}};
}

}  // namespace racktwin::sim
