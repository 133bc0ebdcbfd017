#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/settings/settings.hpp"

namespace racktwin::topology {

struct SwitchModel {
  std::string name = "custom";
  int radix = 64;
  std::optional<Bandwidth> port_bandwidth;
  Seconds latency;
  int rack_units = 1;
  int ports_a_module = 1;
  Watts power;
  Watts optic_power;
  Dollars price;
  Dollars optic_price;
  Dollars cable_price;
  Kilograms embodied;
};

enum class FabricShape { fat_tree, dragonfly, dragonfly_plus, rail_only };
inline core::Names names(FabricShape /*unused*/) { return {"fat-tree", "dragonfly", "dragonfly-plus", "rail-only"}; }

enum class Routing { adaptive, d_mod_k, ecmp, hashed, minimal };
inline core::Names names(Routing /*unused*/) { return {"adaptive", "d-mod-k", "ecmp", "hashed", "minimal"}; }

/// The defaults describe an ideal network.
struct Technology {
  std::string name = "custom";
  Seconds latency;
  double efficiency = 1;
  bool has_sharp = false;
  bool has_ll128 = true;
  double job_efficiency = 1;
  double further_nic_efficiency = 1;
  Seconds message_time;
  Bytes eager_limit{1e15};
  Seconds rendezvous;
  Seconds stall;
  FabricShape shape = FabricShape::fat_tree;
  Routing routing = Routing::adaptive;
  int queue_pairs = 1;
  double balance = 1;
  double congested_efficiency = 1;
  bool has_manager = false;
  std::vector<std::string> switches;
};

struct Fault {
  std::string switch_name;
  std::vector<std::string> link;
  std::optional<int> cables;
  double capacity = 0;
};

struct FabricDesign {
  Technology technology;
  std::optional<SwitchModel> switch_model;
  std::vector<SwitchModel> upper_switches;
  std::optional<FabricShape> stated_shape;
  std::vector<double> oversubscription{1};  // By tier, leaf first. Tiers past its end are non-blocking.
  bool rail_optimized = true;
  int planes = 1;
  int nic_ports = 1;
  std::optional<int> stated_breakout;
  std::optional<Routing> stated_routing;
  std::optional<int> stated_queue_pairs;
  bool sharp = false;
  std::vector<Fault> faults;
  core::Path import;
  std::string hosts;

  [[nodiscard]] FabricShape shape() const { return stated_shape.value_or(technology.shape); }
  [[nodiscard]] Routing routing() const { return stated_routing.value_or(technology.routing); }
  [[nodiscard]] int queue_pairs() const { return stated_queue_pairs.value_or(technology.queue_pairs); }
  [[nodiscard]] int breakout() const { return stated_breakout.value_or(nic_ports); }
  [[nodiscard]] double oversubscription_at(int tier) const {
    return static_cast<std::size_t>(tier) < oversubscription.size() ? oversubscription[tier] : 1;
  }
};

void declare(core::Settings& settings, SwitchModel& model);
void declare(core::Settings& settings, Technology& technology);
void declare(core::Settings& settings, Fault& fault);
void declare(core::Settings& settings, FabricDesign& design);

/// The technology's slowest switch that keeps up with the NIC, or else its fastest.
[[nodiscard]] std::string matching_switch(const Technology& technology, Bandwidth nic);

}  // namespace racktwin::topology
