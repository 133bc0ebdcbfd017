#pragma once

#include <optional>
#include <string>

#include "topology/hardware/bridges.hpp"
#include "topology/hardware/gpu.hpp"

namespace racktwin::topology {

enum class InterconnectKind { nvswitch, mesh, pcie, torus };
inline core::Names names(InterconnectKind /*unused*/) { return {"nvswitch", "mesh", "pcie", "torus"}; }

/// What joins the GPUs of one NVLink domain. The defaults describe ideal links.
struct Interconnect {
  InterconnectKind kind = InterconnectKind::nvswitch;
  Bandwidth bandwidth;
  int links = 1;
  double efficiency = 1;
  double nvls_efficiency = 0;
  Seconds launch;
  Seconds hop;
  Seconds chunk;
  Bandwidth low_latency_ceiling{1e15};
  int dimensions = 3;
  int wrap = 4;
  Bridges bridges;  // From the node's `topo`.
};

/// Everything in a node but its GPUs.
struct Host {
  Watts cpu_idle;
  Watts cpu_busy;
  Watts dram;
  Watts nic;
  Watts other;
  Watts storage;
  Bandwidth disk_bandwidth{20e9};
  double fan_share = 0;
  double supply_efficiency = 1;
  double metered_idle = 1;
  double metered_load = 1;
  Dollars price;
  Dollars nic_price;
  Kilograms embodied;
  int cores = 64;
  std::optional<Seconds> mtbf;
  Seconds repair = 4 * hour;
};

inline constexpr const char* default_node = "dgx-h100";

struct Node {
  std::string name = "custom";
  Gpu gpu;
  int gpus = 8;
  int nics = 8;
  Bandwidth nic_bandwidth = 400 * gigabit_per_second;
  Interconnect interconnect;
  int nvlink_domain = 1;  // Nodes.
  Bandwidth pcie_bandwidth{64e9};
  std::optional<Bandwidth> nic_slot;
  bool liquid_cooled = false;
  core::Path topo;
  int storage_nics = 2;
  int per_rack = 4;
  int rack_units = 0;
  Kilograms weight;
  Host host;

  [[nodiscard]] Bandwidth slot_bandwidth() const { return nic_slot.value_or(pcie_bandwidth); }
  /// How often it stops a job, through a GPU or anything else in it.
  [[nodiscard]] Frequency fault_rate() const;
  [[nodiscard]] Dollars price() const { return gpus * gpu.price + nics * host.nic_price + host.price; }
  [[nodiscard]] Kilograms embodied() const { return gpus * gpu.embodied + host.embodied; }
};

void declare(core::Settings& settings, Interconnect& interconnect);
void declare(core::Settings& settings, Host& host);
void declare(core::Settings& settings, Node& node);

}  // namespace racktwin::topology
