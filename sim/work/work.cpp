#include "sim/work/work.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/spoken.hpp"

namespace racktwin::sim {

void JobFootprint::add(const JobFootprint& other) {
  energy += other.energy;
  carbon += other.carbon;
  embodied += other.embodied;
  cost += other.cost;
  compute_draw += other.compute_draw;
}

core::Json JobFootprint::times(double factor) const {
  return {{"energy_kwh", factor * (energy / kilowatt_hour)},
          {"carbon_kg", factor * carbon.value()},
          {"embodied_kg", factor * embodied.value()},
          {"cost", factor * cost.value()}};
}

Assumption assumed_steps(double steps) {
  return {"steps", core::spoken_count(steps), 1,
          "No length is given, and time, energy and cost are in proportion to it."};
}

long long whole_bytes(Bytes size) { return std::llround(std::min(size.value(), 1e18)); }

core::Json memory_verdict(Bytes needs, Bytes capacity) {
  return {{"peak_memory_bytes", whole_bytes(needs)},
          {"memory_capacity_bytes", whole_bytes(capacity)},
          {"fits_memory", needs <= capacity}};
}

}  // namespace racktwin::sim
