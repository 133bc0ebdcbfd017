#pragma once

#include <optional>
#include <vector>

#include "power/grid.hpp"
#include "power/plant_design.hpp"
#include "power/weather.hpp"

namespace racktwin::power {

/// A time in which the plant removes no heat, counted from the start of the run.
struct Outage {
  Seconds at;
  Seconds duration;
};

struct Facility {
  PlantDesign cooling;
  Weather weather;
  Grid grid;
  std::optional<Watts> capacity;
  std::optional<Watts> power_limit;
  std::vector<Outage> cooling_outages;
};

void declare(core::Settings& settings, Outage& outage);
void declare(core::Settings& settings, Facility& facility);

}  // namespace racktwin::power
