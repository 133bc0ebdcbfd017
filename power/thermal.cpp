#include "power/thermal.hpp"

#include <algorithm>
#include <cmath>

namespace racktwin::power {
namespace {

constexpr Kelvin ride_through_rise{10};

Kelvin settle(Kelvin from, Kelvin to, double time_constants) { return to + (from - to) * std::exp(-time_constants); }

}  // namespace

void Thermal::cool(Seconds time, Kelvin delivers) { supply_ = settle(supply_, delivers, time / design_.ride_through); }

void Thermal::coast(Seconds time, double load) {
  supply_ = std::min(supply_ + ride_through_rise * load * (time / design_.ride_through),
                     std::max(supply_, limits_.throttle_temperature));
}

void Thermal::heat_gpu(Seconds time, Watts draw) {
  const Kelvin steady =
      std::min(supply_ + design_.gpu_rise * (draw / limits_.limit), std::max(supply_, limits_.throttle_temperature));
  gpu_ = settle(gpu_, steady, time / design_.gpu_time_constant);
}

}  // namespace racktwin::power
