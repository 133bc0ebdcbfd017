#include "power/air.hpp"

#include <algorithm>
#include <cmath>

namespace racktwin::power {
namespace {

constexpr double magnus_pa = 610.94;
constexpr double magnus_slope = 17.625;
constexpr double magnus_celsius = 243.04;
constexpr double psychrometer_per_kelvin = 6.62e-4;

double saturation_pa(Kelvin temperature) {
  return magnus_pa * std::exp(magnus_slope * in_celsius(temperature) / (in_celsius(temperature) + magnus_celsius));
}

Kelvin saturated_at(double vapour_pa) {
  const double exponent = std::log(std::max(vapour_pa, 0.1) / magnus_pa);
  return celsius(magnus_celsius * exponent / (magnus_slope - exponent));
}

}  // namespace

Kelvin wet_bulb(const Air& air) {
  const double vapour = saturation_pa(std::min(air.dew_point, air.dry_bulb));
  const double per_kelvin = psychrometer_per_kelvin * air.pressure_pa;
  Kelvin wet = air.dry_bulb;
  for (int newton_step = 0; newton_step < 6; ++newton_step) {
    const double saturated = saturation_pa(wet);
    const double slope = saturated * magnus_slope * magnus_celsius / std::pow(in_celsius(wet) + magnus_celsius, 2);
    const double step = (saturated - per_kelvin * (air.dry_bulb - wet).value() - vapour) / (slope + per_kelvin);
    wet -= Kelvin(step);
    if (std::abs(step) < 1e-5) break;  // The error that is left goes as its square.
  }
  return wet;
}

double humidity_ratio(Kelvin dew_point, double pressure_pa) {
  return 0.622 * saturation_pa(dew_point) / (pressure_pa - saturation_pa(dew_point));
}

Kelvin dew_point_at_humidity(Kelvin dry_bulb, double relative_humidity) {
  return saturated_at(relative_humidity * saturation_pa(dry_bulb));
}

Kelvin dew_point_at_wet_bulb(Kelvin dry_bulb, Kelvin wet, double pressure_pa) {
  return saturated_at(saturation_pa(wet) - psychrometer_per_kelvin * pressure_pa * (dry_bulb - wet).value());
}

double pressure_pa_at(double elevation_m) { return sea_level_pa * std::pow(1 - 2.25577e-5 * elevation_m, 5.25588); }

}  // namespace racktwin::power
