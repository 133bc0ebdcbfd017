#include "sim/figures/measure.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>
#include <vector>

#include "core/spoken.hpp"
#include "core/text.hpp"

namespace racktwin::sim {

Measure measure_by_ending(const std::string& key) {
  using enum Measure;
  // An ending comes before the shorter ones that it contains.
  static const std::vector<std::pair<std::string, Measure>> endings{{"bytes_per_s", bytes_per_second},
                                                                    {"_per_s", per_second},
                                                                    {"_g_per_kwh", grams_per_kwh},
                                                                    {"_l_per_kwh", litres_per_kwh},
                                                                    {"_usd_per_mwh", dollars_per_mwh},
                                                                    {"_l_per_h", litres_per_hour},
                                                                    {"_s", seconds},
                                                                    {"_bytes", bytes},
                                                                    {"_kwh", kilowatt_hours},
                                                                    {"_kw", kilowatts},
                                                                    {"_w", watts},
                                                                    {"_kg", kilograms},
                                                                    {"_l", litres},
                                                                    {"_c", degrees},
                                                                    {"_years", years},
                                                                    {"mfu", share},
                                                                    {"utilization", share},
                                                                    {"goodput", share},
                                                                    {"fragmentation", share},
                                                                    {"_share", share},
                                                                    {"_chance", share},
                                                                    {"pue", pue},
                                                                    {"cost", dollars},
                                                                    {"npv", dollars},
                                                                    {"price", dollars},
                                                                    {"gpus", gpus},
                                                                    {"nodes", nodes},
                                                                    {"_jobs", jobs}};
  for (const auto& [ending, measure] : endings) {
    if (key.ends_with(ending) || core::contains(key, ending + ".")) return measure;
  }
  return plain;
}

std::string spoken(Measure measure, double value) {
  switch (measure) {
    case Measure::per_second:
      return core::spoken_count(value) + "/s";
    case Measure::share:
      return core::percent(value);
    case Measure::pue:
      return fmt::format("{:.3f}", value);
    case Measure::seconds:
      return core::spoken(Seconds(value));
    case Measure::bytes:
      return core::spoken(Bytes(value));
    case Measure::bytes_per_second:
      return core::spoken(Bandwidth(value));
    case Measure::watts:
      return core::spoken(Watts(value));
    case Measure::kilowatts:
      return core::spoken(value * kilowatt);
    case Measure::kilowatt_hours:
      return core::spoken(value * kilowatt_hour);
    case Measure::kilograms:
      return core::spoken(Kilograms(value));
    case Measure::grams_per_kwh:
      return core::three_figures(value) + " g/kWh";
    case Measure::litres:
      return value < 1000 ? core::three_figures(std::round(value)) + " L" : core::three_figures(value / 1000) + " m³";
    case Measure::litres_per_kwh:
      return core::three_figures(value) + " L/kWh";
    case Measure::litres_per_hour:
      return value < 1000 ? core::three_figures(value) + " L/h" : spoken(Measure::litres, value) + "/h";
    case Measure::degrees:
      return core::three_figures(value) + " °C";
    case Measure::dollars:
      return core::spoken(Dollars(value));
    case Measure::dollars_per_mwh:
      return core::three_figures(value) + " $/MWh";
    default:
      const bool is_count = value == std::round(value) && std::abs(value) < 1e7;
      return is_count ? core::grouped(std::llround(value)) : core::spoken_count(value);
  }
}

}  // namespace racktwin::sim
