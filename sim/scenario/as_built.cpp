#include "sim/scenario/as_built.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/arithmetic.hpp"
#include "core/spoken.hpp"
#include "power/gpu_power.hpp"
#include "power/it_power.hpp"
#include "power/plant.hpp"

namespace racktwin::sim {

AsBuilt::AsBuilt(const Scenario& pool) : pool_(pool) {
  spares_power_ = power::node_power(pool.cluster.node, {.nodes = 1.0 * pool.failures.spares}, air_share()).total();

  const int nodes = pool.cluster.nodes;
  if (pool.storage.empty()) {
    storage_power_ = nodes * pool.cluster.node.host.storage;
    storage_price_ = nodes * pool.economics.storage_price;
  }
  for (const auto& tier : pool.storage) {
    storage_power_ += tier.units_for(nodes) * tier.power;
    storage_price_ += tier.units_for(nodes) * (tier.price + tier.rent * pool.economics.hardware_life);
  }
}

topology::BillLine AsBuilt::spares() const {
  const topology::Node& node = pool_.cluster.node;
  const int count = pool_.failures.spares;

  return {"spares", fmt::format("spare nodes ({})", node.name), count, spares_power_, count * node.price()};
}

std::vector<topology::BillLine> AsBuilt::fittings() const {
  const topology::HallDesign& hall = pool_.hall;
  const int racks = core::count_of(pool_.floor->racks);
  std::vector<topology::BillLine> lines{{"hall", "racks", racks, {}, racks * hall.rack.price},
                                        {"hall", "PDUs", 2 * racks, {}, 2 * racks * hall.rack.pdu_price}};
  if (pool_.facility.cooling.liquid_share == 0) return lines;

  std::map<Watts, int> units;
  const power::PowerChain chain(rack_demands(pool_.power_cap()), 1, hall.plant, pool_.facility.redundancy);
  for (const power::ChainPart& part : chain.parts()) {
    if (part.level == power::ChainLevel::coolant_unit) ++units[part.capacity];
  }
  for (const auto& [capacity, count] : units)
    lines.push_back({"hall",
                     "coolant units of " + core::spoken(capacity),
                     count,
                     {},
                     count * capacity * hall.plant.coolant_unit_price});
  return lines;
}

std::vector<topology::BillLine> AsBuilt::order(Watts plant_capacity) const {
  const topology::Cluster& cluster = pool_.cluster;
  const power::Facility& facility = pool_.facility;
  const Watts of_a_node = power::most_node_power(cluster.node, pool_.power_cap(), air_share());
  std::vector<topology::BillLine> lines{{"nodes", fmt::format("nodes ({})", cluster.node.name), cluster.nodes,
                                         cluster.nodes * of_a_node, cluster.nodes * cluster.node.price()}};
  if (pool_.failures.spares > 0) lines.push_back(spares());
  lines.insert(lines.end(), bill().lines.begin(), bill().lines.end());

  const auto servers =
      std::ranges::count(pool_.floor->equipment.devices, topology::DeviceKind::storage, &topology::Device::kind);
  lines.push_back({"storage", "storage", std::max(1, static_cast<int>(servers)), storage_power_, storage_price_});
  for (const topology::BillLine& line : fittings()) lines.push_back(line);
  lines.push_back({"hall",
                   fmt::format("building and plant for {} ({}, {})", core::spoken(plant_capacity),
                               facility.cooling.name, core::name_of(facility.redundancy)),
                   1,
                   {},
                   facility.cooling.price * plant_capacity});
  return lines;
}

power::Capital AsBuilt::capital(Watts plant_capacity) const {
  Dollars plant = pool_.facility.cooling.price * plant_capacity;
  for (const topology::BillLine& line : fittings()) plant += line.price;
  return {.nodes = pool_.cluster.nodes * pool_.cluster.node.price(),
          .spares = spares().price,
          .network = bill().price,
          .storage = storage_price_,
          .plant = plant};
}

Kilograms AsBuilt::embodied() const {
  return (pool_.cluster.nodes + pool_.failures.spares) * pool_.cluster.node.embodied() + bill().embodied;
}

power::Breakdown<Watts> AsBuilt::it_power(double busy_gpus, Watts busy_draw) const {
  const power::NodeLoad load{1.0 * pool_.cluster.nodes, busy_gpus, busy_draw};
  power::Breakdown<Watts> draws = power::node_power(pool_.cluster.node, load, air_share());
  draws[power::Use::switches] = bill().power - bill().optics_power;
  draws[power::Use::optics] = bill().optics_power;
  draws[power::Use::spares] = spares_power_;
  draws[power::Use::storage] = storage_power_;
  return draws;
}

power::Breakdown<Watts> AsBuilt::most_it_power(int busy_gpus, Watts cap) const {
  return it_power(busy_gpus, busy_gpus * power::most_draw(pool_.cluster.node.gpu.power, cap));
}

Watts AsBuilt::most_rack_power(Watts cap) const {
  const int nodes = std::min(pool_.cluster.rack_nodes(), pool_.cluster.nodes);
  return nodes * power::most_node_power(pool_.cluster.node, cap, air_share());
}

Watts AsBuilt::site_draw(Watts cap) const {
  const power::Facility& facility = pool_.facility;
  const Watts capacity = facility.capacity.value_or(most_it_power(pool_.cluster.gpus(), pool_.power_cap()).it());
  const auto it = most_it_power(pool_.cluster.gpus(), cap);
  Watts most;
  for (const power::Air& air : facility.weather.hottest)
    most = std::max(most, power::run_plant(facility.cooling, capacity, it, air).power.total());
  return most;
}

Watts AsBuilt::design_cap() const {
  const auto keeps_limit = [&](Watts cap) {
    return !pool_.facility.power_limit || site_draw(cap) <= *pool_.facility.power_limit;
  };
  Watts low;
  Watts high = pool_.power_cap();
  if (keeps_limit(high)) return high;
  while (high - low > Watts(0.5)) {
    const Watts middle = (low + high) / 2;
    (keeps_limit(middle) ? low : high) = middle;
  }
  return low;
}

/// Storage that has no servers of its own is in the nodes.
std::vector<power::RackDemand> AsBuilt::rack_demands(Watts cap) const {
  Watts in_nodes = storage_power_;
  for (const topology::Device& device : pool_.floor->equipment.devices) {
    if (device.kind == topology::DeviceKind::storage) in_nodes -= device.power;
  }
  const Watts of_a_node = power::most_node_power(pool_.cluster.node, cap, air_share());
  const Watts of_a_spare = spares_power_ / std::max(1, pool_.failures.spares);

  std::vector<power::RackDemand> demands;
  demands.reserve(pool_.floor->racks.size());
  for (const topology::Rack& rack : pool_.floor->racks) {
    const Watts of_nodes = rack.nodes * of_a_node + rack.spares * of_a_spare;
    demands.push_back({rack.row, of_nodes + rack.equipment + in_nodes * rack.nodes / pool_.cluster.nodes,
                       of_nodes * (1 - air_share())});
  }
  return demands;
}

power::PowerChain AsBuilt::power_chain() const {
  const Watts cap = design_cap();
  const Watts in_racks = most_it_power(pool_.cluster.gpus(), cap).it();
  return {rack_demands(cap), in_racks > Watts{} ? site_draw(cap) / in_racks : 1, pool_.hall.plant,
          pool_.facility.redundancy};
}

}  // namespace racktwin::sim
