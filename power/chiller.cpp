#include "power/chiller.hpp"

#include <algorithm>
#include <cmath>

namespace racktwin::power {
namespace {

constexpr double lowest_part_load = 0.25;

/// Power against that at full load: the curve of a York YT centrifugal chiller in the Modelica Buildings library.
/// Below its lowest load a chiller cycles on and off, and an overload costs in proportion.
double part_load_power(double load) {
  const double steady = std::clamp(load, lowest_part_load, 1.0);
  return (0.26199 + 0.23936 * steady + 0.49883 * steady * steady) * load / steady;
}

}  // namespace

Watts compressor_power(const Chiller& chiller, Watts capacity, Watts heat, Kelvin chilled, Kelvin condensing) {
  if (heat <= Watts{}) return {};
  const Kelvin evaporating = chilled - chiller.evaporator_approach;
  const double cop = chiller.carnot_fraction * (evaporating / std::max(condensing - evaporating, chiller.minimum_lift));
  const Watts unit = capacity / chiller.units;
  double least = chiller.units * part_load_power(heat / capacity);
  for (double running = std::ceil(heat / unit); running < chiller.units; ++running) {
    least = std::min(least, running * part_load_power(heat / unit / running));
  }
  return least * unit / cop;
}

}  // namespace racktwin::power
