#include "sim/result/hall_summary.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "power/gpu_power.hpp"
#include "sim/result/facility_summary.hpp"
#include "sim/scenario/as_built.hpp"
#include "sim/scenario/job_step.hpp"

namespace racktwin::sim {
namespace {

using core::Json;

/// Of what a GPU draws in its products.
constexpr double smoothing_floor = 0.9;
constexpr double battery_loss = 0.1;

/// `campaign` may be null.
void list_racks(const Scenario& pool, const AsBuilt& built, const Campaign* campaign, const std::string& prefix,
                Json& racks) {
  const auto demands = built.rack_demands(built.design_cap());
  std::size_t measured = 0;
  for (std::size_t index = 0; const topology::Rack& rack : pool.floor->racks) {
    Json& listed = racks.emplace_back(Json{{"name", prefix + rack.name},
                                           {"pool", pool.written_cluster.name},
                                           {"hall", rack.hall + 1},
                                           {"row", rack.row + 1},
                                           {"kind", core::name_of(rack.kind)},
                                           {"x_m", rack.x.value()},
                                           {"y_m", rack.y.value()},
                                           {"nodes", rack.nodes},
                                           {"spares", rack.spares},
                                           {"units", rack.units},
                                           {"weight_kg", rack.weight.value()},
                                           {"design_kw", demands[index++].power / kilowatt}});
    if (campaign == nullptr || rack.nodes == 0 || measured == campaign->racks.size()) continue;
    listed["peak_kw"] = (campaign->racks[measured] + rack.equipment) / kilowatt;
    listed["gpu_c"] = in_celsius(campaign->rack_temperatures[measured++]);
  }
}

void list_chain(const Scenario& pool, const power::PowerChain& chain, const std::string& prefix, Json& summary) {
  for (const power::ChainPart& part : chain.parts()) {
    Json listed{{"name", prefix + part.name},
                {"level", core::name_of(part.level)},
                {"capacity_kw", part.capacity / kilowatt},
                {"design_kw", part.design / kilowatt},
                {"redundant", part.is_redundant}};
    if (part.end_rack > part.first_rack) {
      listed["first_rack"] = prefix + pool.floor->racks[part.first_rack].name;
      listed["last_rack"] = prefix + pool.floor->racks[part.end_rack - 1].name;
    }
    summary[part.level == power::ChainLevel::coolant_unit ? "cooling" : "power_chain"].push_back(std::move(listed));
  }

  Json& stranded = summary["stranded_kw"];
  for (int level = 0; const std::string& name : names(power::ChainLevel{}))
    stranded[name] = stranded.value(name, 0.0) + chain.stranded(static_cast<power::ChainLevel>(level++)) / kilowatt;
}

/// A floor burns power whenever a GPU would draw less. Batteries store the same energy, and lose a part of it.
void add_swing(const Scenario& pool, const Campaign& campaign, Json& swing) {
  const topology::GpuPower& gpu = pool.cluster.node.gpu.power;
  const Watts cap = pool.power_cap();
  const Watts floor = smoothing_floor * power::draw_under(gpu, gpu.compute_share, cap);
  const Watts communicating = power::draw_under(gpu, gpu.communication_share, cap);

  Joules below_floor;
  for (const JobRecord& record : campaign.jobs) {
    if (!record.step || !record.step->load.empty() || record.step->gpus_idle) continue;
    const power::Duty duty = duty_of(*record.step);
    const double waiting = 1 - duty.compute - duty.memory - duty.communication;
    below_floor += record.gpu_time * (duty.communication * std::max(Watts{}, floor - communicating) +
                                      waiting * std::max(Watts{}, floor - gpu.idle));
  }

  const power::Electrical& losses = pool.facility.cooling.electrical;
  const Watts at_meter = campaign.swing * (1 + losses.ups_linear + 2 * (losses.ups_quadratic + losses.distribution));
  const Ledger& ledger = campaign.ledger;
  if (ledger.energy.it() == Joules{}) return;
  const Joules burnt =
      below_floor / pool.cluster.node.host.supply_efficiency * (ledger.energy.total() / ledger.energy.it());
  const EnergyPrice price = ledger.energy_cost / ledger.energy.total();

  const auto add = [&](const char* key, double value) { swing[key] = swing.value(key, 0.0) + value; };
  add("meter_kw", at_meter / kilowatt);
  add("floor_kwh", burnt / kilowatt_hour);
  add("floor_cost", (burnt * price).value());
  add("battery_price", (at_meter * pool.hall.plant.battery_price).value());
  add("battery_loss_cost", (battery_loss * burnt * price).value());
}

void add_pool(const Scenario& pool, const Campaign* campaign, const std::string& prefix, Json& summary) {
  const AsBuilt built(pool);
  list_racks(pool, built, campaign, prefix, summary["racks"]);
  list_chain(pool, built.power_chain(), prefix, summary);
  for (const auto& [network, medium, length, count] : pool.floor->cables)
    summary["cables"].push_back(
        {{"network", network}, {"medium", medium}, {"length_m", length.value()}, {"count", count}});

  const Watts capacity =
      pool.facility.capacity.value_or(built.most_it_power(pool.cluster.gpus(), pool.power_cap()).it());
  for (const topology::BillLine& line : built.order(campaign != nullptr ? campaign->capacity : capacity)) {
    summary["bill"].push_back({{"part", line.network},
                               {"item", prefix + line.item},
                               {"count", line.count},
                               {"power_kw", line.power / kilowatt},
                               {"price", line.price.value()}});
    summary["price"] = summary["price"].get<double>() + line.price.value();
  }
  summary["floor_m2"] = summary["floor_m2"].get<double>() + pool.floor->area.value();

  for (const std::string& shortfall : plant_shortfalls(pool, built, campaign != nullptr ? *campaign : Campaign{}))
    summary["infeasible_because"].push_back(prefix + shortfall);
  if (campaign != nullptr) add_swing(pool, *campaign, summary["swing"]);
}

}  // namespace

Json summarise_hall(const Scenario& scenario, const Campaign* run) {
  const topology::RackModel& rack = scenario.hall.rack;
  Json summary{{"format_version", format_version},
               {"name", scenario.name},
               {"feasible", true},
               {"redundancy", core::name_of(scenario.facility.redundancy)},
               {"floor_m2", 0.0},
               {"price", 0.0},
               {"rack", {{"width_m", rack.width.value()}, {"depth_m", rack.depth.value()}, {"units", rack.units}}},
               {"stranded_kw", Json::object()},
               {"warnings", scenario.warnings}};
  for (const char* list : {"infeasible_because", "bill", "cables", "power_chain", "cooling", "racks"})
    summary[list] = Json::array();
  if (run != nullptr) summary["swing"] = Json::object();

  for (int index = 0; index < scenario.pool_count(); ++index) {
    const Scenario& pool = scenario.pool(index);
    add_pool(pool, run != nullptr ? &run->pool(index) : nullptr, index > 0 ? pool.written_cluster.name + "/" : "",
             summary);
  }
  summary["feasible"] = summary["infeasible_because"].empty();
  return summary;
}

}  // namespace racktwin::sim
