#pragma once

#include "core/quantity.hpp"

/// Moist air, with Magnus's formula for vapour pressure and the ventilated psychrometer's equation for the wet bulb.
namespace racktwin::power {

inline constexpr double sea_level_pa = 101'325;

struct Air {
  Kelvin dry_bulb;
  Kelvin dew_point;
  double pressure_pa = sea_level_pa;
};

[[nodiscard]] Kelvin wet_bulb(const Air& air);
/// Kilograms of water in a kilogram of dry air.
[[nodiscard]] double humidity_ratio(Kelvin dew_point, double pressure_pa);
[[nodiscard]] Kelvin dew_point_at_humidity(Kelvin dry_bulb, double relative_humidity);
[[nodiscard]] Kelvin dew_point_at_wet_bulb(Kelvin dry_bulb, Kelvin wet, double pressure_pa);
/// In the standard atmosphere.
[[nodiscard]] double pressure_pa_at(double elevation_m);

}  // namespace racktwin::power
