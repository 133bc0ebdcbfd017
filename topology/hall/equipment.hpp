#pragma once

#include <string>
#include <utility>
#include <vector>

#include "topology/cluster.hpp"
#include "topology/hall/hall_design.hpp"

namespace racktwin::topology {

enum class DeviceKind { node, spare, other_host, network_switch, storage, head_node, fabric_manager };
inline core::Names names(DeviceKind /*unused*/) {
  return {"node", "spare node", "other host", "switch", "storage server", "head node", "fabric manager"};
}

/// Anything that stands in a rack.
struct Device {
  std::string name;
  DeviceKind kind = DeviceKind::node;
  int units = 1;
  Kilograms weight;
  Watts power;        // Without optics. A node's depends on its cap and its cooling, and is not here.
  Watts most_optics;  // With every port in use.
  int network = -1;   // Of a switch,
  int tier = -1;      // and its tier there.
  double anchor = 0;  // The mean number of the nodes that it serves, which says where it should stand.
  int rack = -1;
  int position = 0;  // Its lowest unit, from 1.
};

struct CabledNetwork {
  struct Tier {
    SwitchModel model;
    int breakout = 1;
    int switches = 0;
  };

  std::string name;
  Bandwidth rate;  // Of each cable.
  int nic_ports = 1;
  std::vector<Tier> tiers;
  std::vector<std::pair<int, int>> cables;  // Between two devices, the lower one first.
};

struct StorageServers {
  std::string name;
  int count = 0;
  Watts power;  // Both are of one.
  Bandwidth read;
};

/// A pool's devices and what joins them. Its nodes come first, and so does the compute network.
struct Equipment {
  std::vector<Device> devices;
  std::vector<CabledNetwork> networks;
};

/// Adds to the cluster what it needs to run: networks for storage, for logins and for management, and their servers.
[[nodiscard]] Equipment equip(const Cluster& cluster, const HallDesign& hall, int spares,
                              const std::vector<StorageServers>& storage);

}  // namespace racktwin::topology
