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

/// A time in which one part of the power chain or of a cooling loop is out.
struct PartOutage {
  std::string part;
  Seconds at;
  Seconds duration;
};

enum class Redundancy { n, n_plus_one, two_n };
inline core::Names names(Redundancy /*unused*/) { return {"N", "N+1", "2N"}; }

struct Facility {
  PlantDesign cooling;
  Weather weather;
  Grid grid;
  std::optional<Watts> capacity;
  std::optional<Watts> power_limit;
  std::vector<Outage> cooling_outages;
  Redundancy redundancy = Redundancy::n_plus_one;
  std::vector<PartOutage> outages;
};

void declare(core::Settings& settings, Outage& outage);
void declare(core::Settings& settings, PartOutage& outage);
void declare(core::Settings& settings, Facility& facility);

/// A plant's figures are those at N+1. This scales its electrical part's price, and its UPS's loss at no load, with
/// what is installed.
void apply_redundancy(Facility& facility);

}  // namespace racktwin::power
