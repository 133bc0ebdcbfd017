#include "gui/data/results/hall.hpp"

#include <algorithm>
#include <numeric>

#include "core/arithmetic.hpp"
#include "power/it_power.hpp"
#include "sim/scenario/as_built.hpp"

namespace racktwin::gui {
namespace {

HallPool hall_pool_of(const sim::Scenario& pool, int first_node) {
  const sim::AsBuilt built(pool);
  const Watts cap = built.design_cap();
  const topology::Node& node = pool.cluster.node;
  const Watts added =
      power::most_node_power(node, cap, built.air_share()) - power::node_power(node, {1}, built.air_share()).total();

  HallPool hall{pool.floor, pool.hall.rack, built.power_chain().parts()};
  for (const power::RackDemand& demand : built.rack_demands(cap)) {
    hall.idle.push_back(demand.power - pool.floor->racks[hall.idle.size()].nodes * added);
    hall.design.push_back(demand.power);
  }
  hall.devices.resize(hall.idle.size());
  for (int index = 0; const topology::Device& device : pool.floor->equipment.devices)
    hall.devices[device.rack].push_back(index++);
  hall.first_node = first_node;
  hall.nodes = pool.cluster.nodes;
  return hall;
}

std::vector<HallMoment::Node> nodes_at(const Operations& operations, const HallPool& pool, double time_s) {
  std::vector<HallMoment::Node> nodes(pool.nodes);
  for (const Operations::Stay& stay : operations.stays) {
    if (time_s < stay.start_s || time_s >= stay.end_s) continue;
    for (int node = std::max(0, stay.first_node - pool.first_node);
         node <= std::min(pool.nodes - 1, stay.last_node - pool.first_node); ++node)
      nodes[node] = {nodes[node].busy + stay.share, stay.job};
  }
  for (const Operations::Failure& failure : operations.failures) {
    const int node = failure.node - pool.first_node;
    if (node >= 0 && node < pool.nodes && failure.time_s <= time_s && time_s < failure.repaired_s)
      nodes[node].is_down = true;
  }
  return nodes;
}

}  // namespace

Hall read_hall(const Result& result) {
  core::Node hardware = result.design.scenario;
  for (const char* key : {"jobs", "scheduler"}) hardware.erase(key);
  const sim::Scenario scenario = sim::resolve_scenario(std::move(hardware));

  Hall hall{.series = read_facilities(result)};
  if (result.has("jobs.csv")) hall.operations = read_operations(result);
  for (int pool = 0, first = 0; pool < core::count_of(hall.series); first += scenario.pool(pool++).cluster.nodes)
    hall.pools.push_back(hall_pool_of(scenario.pool(pool), first));
  return hall;
}

HallMoment moment_of(const Hall& hall, int pool, double time_s) {
  const HallPool& own = hall.pools[pool];
  HallMoment moment{nodes_at(hall.operations, own, time_s), std::vector<HallMoment::Rack>(own.idle.size())};
  const FacilitySeries& series = hall.series[pool];
  const auto reading = [&](const char* column) {
    if (series.times.size() < 2) return 0.0;
    const auto later =
        std::upper_bound(series.times.begin() + 1, series.times.end() - 1, series.times.front() + time_s);
    return series.columns.at(column)[later - series.times.begin() - 1];
  };

  std::vector<double> busy(own.idle.size());
  double all_busy = 0;
  for (int node = 0; node < own.nodes; ++node) {
    const HallMoment::Node& state = moment.nodes[node];
    const int rack = own.floor->equipment.devices[node].rack;
    busy[rack] += state.busy;
    all_busy += state.busy;
    moment.racks[rack].down += state.is_down ? 1 : 0;
    if (moment.racks[rack].job < 0) moment.racks[rack].job = state.job;
  }

  const Watts added =
      std::max(Watts{}, reading("it_kw") * kilowatt - std::accumulate(own.idle.begin(), own.idle.end(), Watts{}));
  const std::array temperatures{reading("supply_c"), reading("gpu_c")};
  for (std::size_t rack = 0; rack < busy.size(); ++rack) {
    moment.racks[rack].power = own.idle[rack] + (all_busy > 0 ? added * busy[rack] / all_busy : Watts{});
    if (own.floor->racks[rack].nodes > 0) moment.racks[rack].gpu_c = temperatures[busy[rack] > 0 ? 1 : 0];
  }
  return moment;
}

}  // namespace racktwin::gui
