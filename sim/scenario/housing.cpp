#include "sim/scenario/housing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "core/arithmetic.hpp"
#include "core/spoken.hpp"
#include "core/text.hpp"
#include "power/gpu_power.hpp"
#include "power/it_power.hpp"
#include "sim/scenario/as_built.hpp"

namespace racktwin::sim {
namespace {

using core::count_of;

/// Where a scenario lists no storage, its allowance stands for such appliances.
constexpr int nodes_a_storage_server = 32;
constexpr Bandwidth storage_server_read{90e9};
constexpr double most_storage_servers = 1e5;

/// In air, which is the most and does not depend on the site.
Watts node_rating(const Scenario& pool) {
  return power::most_node_power(pool.cluster.node, pool.power_cap(), pool.cluster.node.liquid_cooled ? 0.15 : 1);
}

std::vector<topology::StorageServers> storage_servers(const Scenario& pool) {
  const int nodes = pool.cluster.nodes;
  const Watts allowance = nodes * pool.cluster.node.host.storage;
  if (pool.storage.empty() && allowance > Watts{}) {
    const int count = core::divide_up(nodes, nodes_a_storage_server);
    return {{"storage", count, allowance / count, storage_server_read}};
  }

  std::vector<topology::StorageServers> servers;
  for (const topology::StorageTier& tier : pool.storage) {
    if (tier.scope != topology::StorageScope::shared || tier.rent > Rent{}) continue;
    const double units = tier.units_for(nodes);
    const auto count = static_cast<int>(std::clamp(std::ceil(units), 1.0, most_storage_servers));
    servers.push_back({tier.name, count, units * tier.power / count, tier.read});
  }
  return servers;
}

/// By rack, the share of its power that is left.
std::vector<double> supply_during(const std::vector<std::string>& names, const Scenario& pool,
                                  const power::PowerChain& chain) {
  std::set<int> parts;
  for (int index = 0; const power::ChainPart& part : chain.parts()) {
    if (std::ranges::count(names, part.name) > 0) parts.insert(index);
    ++index;
  }

  std::vector<double> supply = chain.supply_without(parts);
  for (std::size_t rack = 0; rack < supply.size(); ++rack) {
    if (std::ranges::count(names, pool.floor->racks[rack].name) > 0) supply[rack] = 0;
  }
  return supply;
}

/// GPUs give up all that a rack must, down to their lowest clock.
double speed_under(double supply, const Scenario& pool) {
  const topology::Node& node = pool.cluster.node;
  const topology::GpuPower& gpu = node.gpu.power;
  const Watts cap = pool.power_cap() - (1 - supply) * node_rating(pool) / node.gpus;
  if (cap < power::draw_under(gpu, gpu.compute_share, {})) return 0;
  return power::clock_under(gpu, gpu.compute_share, cap) / power::clock_under(gpu, gpu.compute_share, pool.power_cap());
}

/// One copy of a split fabric is taken to carry on without the others.
PartFault fault_under(const std::vector<double>& supply, const core::Names& out, const Scenario& pool) {
  const std::vector<topology::Device>& devices = pool.floor->equipment.devices;
  const topology::Wiring& wiring = pool.cluster.fabric->wiring();
  const int copies = pool.cluster.design.nic_ports;
  const auto is_dark = [&](int each) {
    const auto first = devices.begin() + count_of(wiring.hosts) + each * copies;
    return std::all_of(first, first + copies, [&](const topology::Device& copy) { return supply[copy.rack] == 0; });
  };

  PartFault fault;
  for (int node = 0; node < pool.cluster.nodes; ++node) {
    const double own = supply[devices[node].rack];
    const double speed = own == 1 ? 1 : speed_under(own, pool);
    if (speed == 0 || std::ranges::any_of(wiring.hosts[node].adapters, is_dark, &topology::Adapter::leaf)) {
      fault.dark_nodes.push_back(node);
    } else if (std::ranges::count(out, wiring.hosts[node].name) > 0) {
      fault.broken_nodes.push_back(node);
    } else if (speed < 1) {
      fault.throttled_nodes.emplace_back(node, speed);
    }
  }
  for (int each = 0; each < count_of(wiring.switches); ++each) {
    if (wiring.switches[each].tier > 0 && is_dark(each)) fault.dark_switches.push_back(each);
  }
  return fault;
}

void check_part_names(const Scenario& pool, const power::PowerChain& chain) {
  core::Names known;
  for (const power::ChainPart& part : chain.parts()) known.push_back(part.name);
  for (const topology::Rack& rack : pool.floor->racks) known.push_back(rack.name);
  for (int node = 0; node < pool.cluster.nodes; ++node) known.push_back(pool.floor->equipment.devices[node].name);

  for (int index = 0; const power::PartOutage& outage : pool.facility.outages) {
    const std::string key = fmt::format("facility.outages.{}.part", index++);
    if (std::ranges::count(known, outage.part) > 0) continue;
    throw core::InputError(
        {{pool.resolved.nearest(key).where, key,
          fmt::format("the hall has no '{}'; `racktwin hall --json` lists its parts, such as {}, {} and {}",
                      outage.part, chain.parts().back().name, pool.floor->racks.back().name, known.back())}});
  }
}

}  // namespace

std::optional<std::string> thin_racks(Scenario& pool) {
  topology::Node& node = pool.cluster.node;
  const int fitting = std::max(1, topology::nodes_that_fit(node, pool.hall.rack, node_rating(pool)));
  if (fitting == node.per_rack || node.nvlink_domain > 1 || !pool.hall.rack_table.absolute.empty()) return std::nullopt;
  return fmt::format("a rack's height, load and feed hold {} of its {}", fitting,
                     core::counted(std::exchange(node.per_rack, fitting), "node"));
}

topology::Floor floor_of(const Scenario& pool) {
  return topology::lay_out_floor(pool.cluster, pool.hall, node_rating(pool),
                                 topology::equip(pool.cluster, pool.hall, pool.failures.spares, storage_servers(pool)));
}

std::vector<std::string> overfull_racks(const Scenario& pool) {
  const topology::RackModel& model = pool.hall.rack;
  const std::vector<topology::Rack>& racks = pool.floor->racks;
  const Watts of_a_node = node_rating(pool);
  const auto draw_of = [&](const topology::Rack& rack) { return rack.nodes * of_a_node + rack.equipment; };

  std::vector<std::string> found;
  if (const auto& tallest = *std::ranges::max_element(racks, {}, &topology::Rack::units); tallest.units > model.units)
    found.push_back(fmt::format("rack {} needs {} units, and has {}; raise hall.rack.units", tallest.name,
                                tallest.units, model.units));
  if (const auto& heaviest = *std::ranges::max_element(racks, {}, &topology::Rack::weight);
      heaviest.weight > model.load)
    found.push_back(fmt::format("rack {} holds {:.0f} kg, and bears {:.0f} kg; raise hall.rack.load", heaviest.name,
                                heaviest.weight.value(), model.load.value()));
  if (const auto& densest = *std::ranges::max_element(racks, {}, draw_of);
      model.feed && draw_of(densest) > *model.feed * 1.01) {
    found.push_back(fmt::format("rack {} can draw {}, past its feed of {}; raise hall.rack.feed, or cap the GPUs",
                                densest.name, core::spoken(draw_of(densest)), core::spoken(*model.feed)));
  }
  return found;
}

/// Parts that are out together can do what neither does alone, so each spell between two changes is one fault.
std::vector<std::string> schedule_outages(Scenario& pool) {
  pool.failures.of_parts.clear();
  if (pool.facility.outages.empty()) return {};
  const power::PowerChain chain = AsBuilt(pool).power_chain();
  check_part_names(pool, chain);

  std::set<Seconds> changes;
  for (const power::PartOutage& outage : pool.facility.outages)
    changes.insert({outage.at, outage.at + outage.duration});

  std::vector<std::string> hidden;
  for (auto from = changes.begin(), to = std::next(from); to != changes.end(); from = to++) {
    core::Names out;
    for (const power::PartOutage& outage : pool.facility.outages) {
      if (outage.at <= *from && *from < outage.at + outage.duration) out.push_back(outage.part);
    }
    if (out.empty()) continue;

    PartFault fault = fault_under(supply_during(out, pool, chain), out, pool);
    if (fault.broken_nodes.empty() && fault.dark_nodes.empty() && fault.dark_switches.empty() &&
        fault.throttled_nodes.empty()) {
      hidden.push_back(fmt::format("no node is touched by the outage of {}", core::join(out, " and ")));
      continue;
    }
    fault.time = *from;
    fault.length = *to - *from;
    pool.failures.of_parts.push_back(std::move(fault));
  }
  return hidden;
}

}  // namespace racktwin::sim
