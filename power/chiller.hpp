#pragma once

#include "power/plant_design.hpp"

namespace racktwin::power {

/// Electric power drawn to move `heat` from water at `chilled` to refrigerant that condenses at `condensing`, by
/// chillers that together can move `capacity`. As many run as draw the least.
[[nodiscard]] Watts compressor_power(const Chiller& chiller, Watts capacity, Watts heat, Kelvin chilled,
                                     Kelvin condensing);

}  // namespace racktwin::power
