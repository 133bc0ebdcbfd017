#pragma once

#include <string>
#include <vector>

#include "topology/shapes/fabric_design.hpp"

namespace racktwin::topology {

struct Switch {
  std::string name;
  int tier = 0;  // 0 is a leaf.
};

/// A NIC port and its cable. A rate of zero is a dead link.
struct Adapter {
  int leaf = 0;
  Bandwidth rate;
};

/// A cable between two switches.
struct Trunk {
  int lower = 0;
  int upper = 0;
  Bandwidth rate;
};

struct WiredHost {
  std::string name;
  std::vector<Adapter> adapters;  // By rail.
};

/// What is plugged into what. The cluster's node `i` is `hosts[i]`; an import may list further hosts after them.
struct Wiring {
  std::vector<WiredHost> hosts;
  std::vector<Switch> switches;
  std::vector<Trunk> trunks;
  bool is_fat_tree = false;         // A generated one, though parts of it may have failed since.
  bool allows_detours = false;      // Adaptive routing also takes paths that are not shortest.
  bool has_recorded_rates = false;  // Its cables were discovered, and follow from no setting.
  Bandwidth slot{1e30};             // The most that passes between an adapter and its host.

  [[nodiscard]] int adapter_count() const;
  [[nodiscard]] std::vector<int> switches_by_tier() const;
};

/// "leaf", "spine", "core", "tier4", and so on.
[[nodiscard]] std::string tier_name(int tier);

/// Scales the rates of what has failed. A name that the fabric lacks is a ValueError.
void apply(const Fault& fault, Wiring& wiring);

}  // namespace racktwin::topology
