#include "sim/result/facility_summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/spoken.hpp"
#include "sim/scenario/housing.hpp"

namespace racktwin::sim {
namespace {

using core::spoken;

double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

std::string label(const std::string& name, const power::SeriesSource& source) {
  return source.given() ? std::filesystem::path(source.file.absolute).filename().string() : name;
}

void add_energy(const Scenario& scenario, const Campaign& campaign, Totals& totals) {
  const Ledger& ledger = campaign.ledger;
  const Seconds node_time = scenario.cluster.nodes * ledger.duration;
  totals.cooling = scenario.facility.cooling.name;
  totals.weather = label(scenario.facility.weather.name, scenario.facility.weather.source);
  totals.energy = ledger.energy;
  totals.peak = ledger.peak;
  totals.design = campaign.design;
  totals.it_peak = ledger.it_peak;
  totals.it_capacity = campaign.capacity;
  totals.step_swing = campaign.swing;
  totals.node_mean = node_time > Seconds{} ? ledger.energy.nodes() / node_time : Watts{};
  totals.water = ledger.water;
  totals.reused = ledger.reused;
  totals.hottest_gpu = std::max(ledger.hottest_gpu, celsius(0));
  totals.lowest_cap = campaign.lowest_cap;
  totals.throttled = campaign.held_by_heat + campaign.shut_down;
  totals.site_limited = campaign.held_by_site;
  totals.racks = campaign.racks;
}

void add_carbon(const Scenario& scenario, const AsBuilt& built, const Ledger& ledger, Totals& totals) {
  const power::Grid& grid = scenario.facility.grid;
  totals.grid = label(grid.carbon.name, grid.carbon.source);
  totals.carbon = ledger.carbon;
  totals.market_carbon = ledger.carbon * (1 - grid.contracted_share);
  totals.embodied = built.embodied() * (ledger.duration / scenario.economics.hardware_life);
  if (!grid.carbon.source.given()) totals.carbon_free_share = grid.carbon.carbon_free_share;
}

void add_cost(const Scenario& scenario, const AsBuilt& built, const Campaign& campaign, Totals& totals) {
  const Ledger& ledger = campaign.ledger;
  const power::Usage usage{
      ledger.duration, utilization(scenario, campaign), ledger.bills(scenario.facility.grid, scenario.economics),
      std::min(1.0, ratio((campaign.idle * ledger.duration).value(), ledger.energy.total().value()))};
  totals.cost = power::cost_of(scenario.cluster, built.capital(campaign.capacity), usage, scenario.economics);
  totals.hardware_life = scenario.economics.hardware_life;

  Trained trained;
  Seconds training_time;
  for (std::size_t i = 0; i < scenario.jobs.size(); ++i) {
    const Trained own = scenario.jobs[i].work().trained();
    if (own.tokens == 0 || !campaign.jobs[i].step) continue;
    trained.tokens += own.tokens;
    trained.work += own.work;
    training_time += campaign.jobs[i].gpu_time;
  }
  if (trained.tokens == 0) return;

  const Dollars spent = totals.cost.total() * ratio(training_time.value(), ledger.busy_gpu_time.value());
  totals.per_million_tokens = spent / trained.tokens * 1e6;
  totals.per_exaflop = spent / trained.work.value() * 1e18;
}

}  // namespace

Totals totals_of(const Scenario& scenario, const AsBuilt& built, const Campaign& campaign) {
  const topology::Cluster& cluster = scenario.cluster;
  Totals totals{.duration = campaign.ledger.duration,
                .nodes = cluster.nodes,
                .spares = scenario.failures.spares,
                .gpus = cluster.gpus(),
                .gpu = cluster.node.gpu.name,
                .node = cluster.node.name,
                .node_racks = built.bill().node_racks,
                .switch_racks = built.bill().switch_racks,
                .busy_gpu_time = campaign.ledger.busy_gpu_time};
  add_energy(scenario, campaign, totals);
  add_carbon(scenario, built, campaign.ledger, totals);
  add_cost(scenario, built, campaign, totals);
  return totals;
}

std::vector<std::string> plant_shortfalls(const Scenario& scenario, const AsBuilt& built, const Campaign& campaign) {
  const power::PlantDesign& plant = scenario.facility.cooling;
  const topology::Node& node = scenario.cluster.node;
  const Watts rack = built.most_rack_power(scenario.power_cap());

  std::vector<std::string> found = overfull_racks(scenario);
  if (node.liquid_cooled && plant.liquid_share == 0 && !plant.pue) {
    found.push_back(
        fmt::format("{} needs liquid, and {} cooling has none; choose direct-liquid", node.name, plant.name));
  } else if (rack > plant.rack_limit) {
    found.push_back(
        fmt::format("a rack can draw {}, and {} cooling handles {}; lower cluster.node.per_rack, or choose a plant for "
                    "denser racks",
                    spoken(rack), plant.name, spoken(plant.rack_limit)));
  }
  if (campaign.ledger.it_peak > campaign.capacity * 1.001) {
    found.push_back(fmt::format("the IT load reaches {}, past the plant's capacity of {}; raise facility.capacity",
                                spoken(campaign.ledger.it_peak), spoken(campaign.capacity)));
  }
  return found;
}

std::optional<std::string> limit_shortfall(const power::Facility& facility, const SiteTotals& site) {
  if (!facility.power_limit || site.design <= *facility.power_limit) return std::nullopt;
  return fmt::format(
      "even at the lowest cap the site can draw {} on its hottest hour, past its limit of {}; raise the limit or use "
      "fewer nodes",
      spoken(site.design), spoken(*facility.power_limit));
}

std::vector<std::string> facility_warnings(const Scenario& scenario, const Campaign& campaign) {
  const power::Facility& facility = scenario.facility;
  std::vector<std::string> said;
  if (campaign.held_by_site > Seconds{}) {
    said.push_back(fmt::format("the site's limit capped the GPUs for {}, at times to {}", spoken(campaign.held_by_site),
                               spoken(campaign.lowest_cap)));
  }
  if (campaign.held_by_heat > Seconds{})
    said.push_back(fmt::format("heat throttled the GPUs for {}, at times to {}", spoken(campaign.held_by_heat),
                               spoken(campaign.lowest_cap)));
  if (campaign.shut_down > Seconds{})
    said.push_back(fmt::format("heat stopped the GPUs for {}", spoken(campaign.shut_down)));
  for (const power::Outage& outage : facility.cooling_outages) {
    if (outage.at >= campaign.ledger.duration)
      said.push_back(fmt::format("the cooling outage at {} comes after the run's end", spoken(outage.at)));
  }
  const auto add_caveats = [&](const core::Series& series, const std::string& subject) {
    for (const auto& caveat :
         series.caveats(subject, scenario.start_time(), scenario.start_time() + campaign.ledger.duration))
      said.push_back(caveat);
  };
  add_caveats(facility.grid.carbon.series, "carbon series");
  add_caveats(facility.grid.price.series, "price series");
  const core::Series& weather = facility.weather.series.dry_bulb;
  if (facility.weather.series.typical_year && weather.end() - weather.begin() >= year) {
    for (const auto& caveat : weather.caveats("weather", weather.begin(), weather.end())) said.push_back(caveat);
  } else {
    add_caveats(weather, "weather");
  }
  return said;
}

}  // namespace racktwin::sim
