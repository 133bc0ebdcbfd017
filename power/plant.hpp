#pragma once

#include "power/air.hpp"
#include "power/breakdown.hpp"
#include "power/plant_design.hpp"

namespace racktwin::power {

/// Where heat leaves the site. In steady state it sums to the electricity that comes in.
struct HeatFlows {
  Watts reused;
  Watts to_air;  // Dry coolers, air-cooled condensers, outdoor air, and the outdoor machines themselves.
  Watts by_tower;

  [[nodiscard]] Watts total() const { return reused + to_air + by_tower; }
};

struct PlantState {
  Breakdown<Watts> power;  // With the IT load.
  MassFlow water;
  HeatFlows heat;
  Kelvin gpu_supply;  // The air or coolant that the plant can deliver to the GPUs.
};

/// The plant in steady state under an IT load. It is sized for an IT load of `capacity`.
[[nodiscard]] PlantState run_plant(const PlantDesign& design, Watts capacity, const Breakdown<Watts>& it,
                                   const Air& outdoors);

}  // namespace racktwin::power
