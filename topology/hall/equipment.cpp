#include "topology/hall/equipment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/arithmetic.hpp"
#include "topology/shapes/fat_tree.hpp"

namespace racktwin::topology {
namespace {

using core::count_of;

constexpr Kilograms weight_of_a_unit{14};
constexpr int storage_server_units = 4;
constexpr int most_oversubscription = 8;
constexpr int vacant = -1;

/// One runs everything for a few nodes. Larger clusters have pairs for provisioning and for logins.
int head_nodes_for(int nodes) {
  if (nodes < 4) return 0;
  if (nodes < 16) return 1;
  return nodes < 64 ? 3 : 5 + nodes / 512;
}

class Outfitter {
 public:
  Outfitter(const Cluster& cluster, const HallDesign& hall)
      : cluster_(cluster), hall_(hall), last_anchor_(cluster.nodes) {}

  [[nodiscard]] Equipment equip(int spares, const std::vector<StorageServers>& storage) && {
    add_compute_network();
    const Node& node = cluster_.node;
    for (int spare = 0; spare < spares; ++spare)
      add({fmt::format("spare-{}", spare), DeviceKind::spare, node.rack_units, node.weight});

    add_storage(storage);
    if (cluster_.nodes > 1) {
      add_in_band();
      add_management();
    }
    return std::move(made_);
  }

 private:
  /// What serves all the nodes alike stands after them.
  int add(Device device) {
    device.anchor = device.kind == DeviceKind::node ? count_of(made_.devices) : last_anchor_;
    made_.devices.push_back(std::move(device));
    return count_of(made_.devices) - 1;
  }

  int add_server(std::string name, DeviceKind kind, int units, Watts power) {
    return add({std::move(name), kind, units, units * weight_of_a_unit, power});
  }

  /// `hosts` are the devices of the wiring's hosts. Each NIC's port has its own copy of the switches.
  void add_network(CabledNetwork network, const Wiring& wiring, const std::vector<int>& hosts,
                   const std::string& prefix) {
    const int first = count_of(made_.devices);
    const int copies = network.nic_ports;
    for (const Switch& each : wiring.switches) {
      CabledNetwork::Tier& tier = network.tiers[each.tier];
      const SwitchModel& model = tier.model;
      for (int copy = 0; copy < copies; ++copy, ++tier.switches) {
        add({copies > 1 ? fmt::format("{}-plane-{}", each.name, copy) : prefix + each.name, DeviceKind::network_switch,
             model.rack_units, model.rack_units * weight_of_a_unit, model.power, model.radix * model.optic_power,
             count_of(made_.networks), each.tier});
      }
    }

    network.cables.reserve(copies * (wiring.adapter_count() + wiring.trunks.size()));
    for (int copy = 0; copy < copies; ++copy) {
      const auto device_of = [&](int each) { return first + each * copies + copy; };
      for (std::size_t host = 0; host < wiring.hosts.size(); ++host) {
        if (hosts[host] == vacant) continue;
        for (const Adapter& adapter : wiring.hosts[host].adapters)
          network.cables.emplace_back(hosts[host], device_of(adapter.leaf));
      }
      for (const Trunk& trunk : wiring.trunks)
        network.cables.emplace_back(device_of(trunk.lower), device_of(trunk.upper));
    }
    anchor_switches(network, first);
    made_.networks.push_back(std::move(network));
  }

  void anchor_switches(const CabledNetwork& network, int first) {
    std::vector<Device>& devices = made_.devices;
    std::vector<std::pair<double, int>> below(devices.size() - first);
    for (int tier = 0; tier < count_of(network.tiers); ++tier) {
      for (const auto& [lower, upper] : network.cables) {
        if (devices[upper].tier != tier || devices[lower].tier >= tier) continue;
        auto& [sum, count] = below[upper - first];
        sum += devices[lower].anchor;
        devices[upper].anchor = sum / ++count;
      }
    }
  }

  void add_compute_network() {
    const Wiring& wiring = cluster_.fabric->wiring();
    const Node& node = cluster_.node;
    for (const WiredHost& host : wiring.hosts) {
      if (count_of(made_.devices) < cluster_.nodes) {
        add({host.name, DeviceKind::node, node.rack_units, node.weight});
      } else {
        add_server(host.name, DeviceKind::other_host, 2, {});
      }
    }

    CabledNetwork network{"compute", cluster_.cable_rate(), cluster_.design.nic_ports};
    for (int tier = 0; tier < cluster_.fabric->tiers(); ++tier)
      network.tiers.push_back({cluster_.switch_at(tier), cluster_.breakout_at(tier)});
    add_network(std::move(network), wiring, core::sequence(count_of(wiring.hosts)), "");
  }

  /// A tree with one port for each of these devices.
  void add_tree(const std::string& name, const SwitchModel& model, const std::vector<int>& ports,
                int oversubscription) {
    const Bandwidth rate = model.port_bandwidth.value_or(cluster_.cable_rate());
    const Wiring wiring = build_fat_tree({count_of(ports), 1, model.radix, rate},
                                         {.oversubscription = {1.0 * oversubscription}, .rail_optimized = false});
    add_network({name, rate, 1, std::vector(wiring.switches_by_tier().size(), CabledNetwork::Tier{model})}, wiring,
                ports, name + "-");
  }

  /// The leaves' up-links carry what the servers can send and no more. A server's port keeps its full rate by leaving
  /// its neighbours on the leaf empty.
  void add_storage(const std::vector<StorageServers>& storage) {
    const SwitchModel& model = hall_.storage_switch;
    const Bandwidth rate = model.port_bandwidth.value_or(cluster_.cable_rate());
    std::vector<int> server_ports;
    for (const StorageServers& tier : storage) {
      const auto each = static_cast<int>(std::clamp(std::ceil(tier.read / rate), 1.0, 64.0));
      for (int server = 0; server < tier.count; ++server) {
        const int device =
            add_server(fmt::format("{}-{}", tier.name, server), DeviceKind::storage, storage_server_units, tier.power);
        server_ports.insert(server_ports.end(), each, device);
      }
    }
    if (cluster_.nodes == 1 || cluster_.node.storage_nics == 0 || server_ports.empty()) return;

    std::vector<int> ports;
    for (int node = 0; node < cluster_.nodes; ++node) ports.insert(ports.end(), cluster_.node.storage_nics, node);
    const bool fits_one_switch = count_of(ports) + count_of(server_ports) <= model.radix;
    const int thinning =
        fits_one_switch ? 1 : std::clamp(count_of(ports) / count_of(server_ports), 1, most_oversubscription);
    for (const int server : server_ports) {
      ports.push_back(server);
      ports.insert(ports.end(), thinning - 1, vacant);
    }
    add_tree("storage", model, ports, thinning);
  }

  void add_in_band() {
    std::vector<int> ports = core::sequence(cluster_.nodes);
    const Appliance& head = hall_.head_node;
    for (int each = 0; each < head_nodes_for(cluster_.nodes); ++each)
      ports.push_back(add_server(fmt::format("head-{}", each), DeviceKind::head_node, head.rack_units, head.power));

    const Appliance& manager = hall_.fabric_manager;
    const bool needs_manager = cluster_.design.technology.has_manager && !cluster_.fabric->wiring().trunks.empty();
    for (int each = 0; needs_manager && each < 2; ++each) {
      const int device = add_server(fmt::format("fabric-manager-{}", each), DeviceKind::fabric_manager,
                                    manager.rack_units, manager.power);
      ports.insert(ports.end(), 2, device);
    }
    if (count_of(ports) > cluster_.nodes) add_tree("in-band", hall_.in_band_switch, ports, most_oversubscription);
  }

  /// One port for each device, on the switch nearest to it.
  void add_management() {
    std::vector<int> devices = core::sequence(count_of(made_.devices));
    std::ranges::stable_sort(devices, {}, [&](int device) { return made_.devices[device].anchor; });

    const SwitchModel& model = hall_.management_switch;
    Wiring wiring;
    for (int port = 0; port < count_of(devices); ++port) {
      if (port % model.radix == 0) wiring.switches.push_back({fmt::format("access-{}", port / model.radix)});
      wiring.hosts.push_back({"", {{port / model.radix}}});
    }
    add_network({"management", model.port_bandwidth.value_or(gigabit_per_second), 1, {{model}}}, wiring, devices,
                "management-");
  }

  const Cluster& cluster_;
  const HallDesign& hall_;
  double last_anchor_;
  Equipment made_;
};

}  // namespace

Equipment equip(const Cluster& cluster, const HallDesign& hall, int spares,
                const std::vector<StorageServers>& storage) {
  return Outfitter(cluster, hall).equip(spares, storage);
}

}  // namespace racktwin::topology
