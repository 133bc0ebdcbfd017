#include "power/facility.hpp"

#include <array>

namespace racktwin::power {

void declare(core::Settings& settings, Outage& outage) {
  settings.add("at", outage.at, "After the start of the run.").required();
  settings.add("duration", outage.duration, "Until the plant runs again.").within(0, (30 * day).value()).required();
}

void declare(core::Settings& settings, PartOutage& outage) {
  settings
      .add("part", outage.part,
           "As `racktwin hall` names it: a node, a rack, or a part of the power chain or of a cooling loop.")
      .required();
  settings.add("at", outage.at, "After the start of the run.").within(0, (100 * year).value()).required();
  settings.add("duration", outage.duration, "Until it works again.").within(1, year.value()).required();
}

void apply_redundancy(Facility& facility) {
  constexpr double electrical_share = 0.45;
  constexpr std::array installed_over_needed{1.0, 1.25, 2.0};
  const double scale = installed_over_needed[static_cast<int>(facility.redundancy)] / installed_over_needed[1];
  facility.cooling.price *= 1 + electrical_share * (scale - 1);
  facility.cooling.electrical.ups_fixed *= scale;
}

void declare(core::Settings& settings, Facility& facility) {
  settings
      .add("cooling", facility.cooling,
           "The plant, or {pue: 1.2}. The default is the first of air-economizer, rear-door, direct-liquid and "
           "all-liquid that can cool a rack of the nodes.")
      .from_catalog("cooling");
  settings.add("weather", facility.weather, "A climate, or an EPW, CSV or Open-Meteo file.")
      .from_catalog("climates")
      .by_default("ashburn");
  settings.add("grid", facility.grid, "Carbon and prices.");
  settings.add("capacity", facility.capacity, "The IT load that the site's plant is built for.")
      .within(1, 1e12)
      .by_default("the cluster's peak");
  settings
      .add("power_limit", facility.power_limit,
           "At the site's meter, for all its pools. The GPUs are capped so that the most they could draw stays under "
           "it.")
      .within(1, 1e12);
  settings.add("cooling_outages", facility.cooling_outages, "Times in which the plant removes no heat.");
  settings.add("redundancy", facility.redundancy, "Of the power chain and the coolant units.");
  settings.add("outages", facility.outages, "Times in which one of their parts is out.");
}

}  // namespace racktwin::power
