#pragma once

#include <vector>

#include "power/breakdown.hpp"
#include "power/cost.hpp"
#include "power/power_chain.hpp"
#include "sim/scenario/scenario.hpp"
#include "topology/hall/floor.hpp"

namespace racktwin::sim {

/// All that a pool buys and powers: the nodes that jobs see, their spares, the networks, and the storage tiers in place
/// of the catalog's allowance for each node.
class AsBuilt {
 public:
  explicit AsBuilt(const Scenario& pool);

  [[nodiscard]] const topology::Bill& bill() const { return pool_.floor->bill; }
  /// The bill's line for the spares.
  [[nodiscard]] topology::BillLine spares() const;
  [[nodiscard]] power::Capital capital(Watts plant_capacity) const;
  [[nodiscard]] Kilograms embodied() const;

  [[nodiscard]] power::Breakdown<Watts> it_power(double busy_gpus, Watts busy_draw) const;
  /// With so many GPUs drawing all that `cap` lets them.
  [[nodiscard]] power::Breakdown<Watts> most_it_power(int busy_gpus, Watts cap) const;
  /// The fullest rack of nodes, likewise.
  [[nodiscard]] Watts most_rack_power(Watts cap) const;
  /// At the meter on the hottest hour, likewise, if the pool were alone there.
  [[nodiscard]] Watts site_draw(Watts cap) const;
  /// The highest cap under which the site keeps its limit on its hottest hour, if the pool were alone there.
  [[nodiscard]] Watts design_cap() const;
  /// What each rack of the floor draws at its most.
  [[nodiscard]] std::vector<power::RackDemand> rack_demands(Watts cap) const;
  [[nodiscard]] power::PowerChain power_chain() const;
  /// All that is bought. The lines' prices sum to the capital.
  [[nodiscard]] std::vector<topology::BillLine> order(Watts plant_capacity) const;
  /// Of a node's heat, what leaves by its own fans.
  [[nodiscard]] double air_share() const { return 1 - pool_.facility.cooling.liquid_share; }

 private:
  /// Racks with their PDUs, and coolant units.
  [[nodiscard]] std::vector<topology::BillLine> fittings() const;

  const Scenario& pool_;
  Watts spares_power_;
  Watts storage_power_;
  Dollars storage_price_;
};

}  // namespace racktwin::sim
