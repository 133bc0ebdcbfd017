#include "power/weather.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <tuple>

namespace racktwin::power {
namespace {

constexpr double turn = 2 * std::numbers::pi;
constexpr int hours_in_a_year = 8760;
constexpr double warmest_hour = 15;

/// Linear between the middles of the months. One value stands for all twelve.
double seasonal(const std::vector<double>& normals, double share_of_year) {
  const double month = share_of_year * 12 + 11.5;
  const auto before = static_cast<std::size_t>(month);
  return std::lerp(normals[before % normals.size()], normals[(before + 1) % normals.size()], month - std::floor(month));
}

/// Warm and cold spells, with unit variance. Three periods with no common multiple give tails without any chance.
double spell(double days) {
  return std::sqrt(2.0 / 3) *
         (std::sin(turn * days / 4.3) + std::sin(turn * days / 7.9) + std::sin(turn * days / 17.3));
}

WeatherSeries typical_year(const Weather& climate) {
  std::vector<core::Sample> dry_bulb;
  std::vector<core::Sample> dew_point;
  for (int local_hour = 0; local_hour < hours_in_a_year; ++local_hour) {
    const double share = (local_hour + 0.5) / hours_in_a_year;
    const double anomaly = climate.spell_c * spell(local_hour / 24.0);
    const double swing = seasonal(climate.daily_range_c, share) / 2 * std::cos(turn * (local_hour - warmest_hour) / 24);
    const core::Instant time = (local_hour - climate.utc_offset_h) * hour;
    dry_bulb.push_back({time, seasonal(climate.mean_c, share) + anomaly + swing});
    dew_point.push_back({time, std::min(seasonal(climate.dew_point_c, share) + anomaly, dry_bulb.back().value)});
  }
  return {core::Series(dry_bulb), core::Series(dew_point), core::Series(pressure_pa_at(climate.elevation_m)), true};
}

std::vector<Air> hottest_hours(const Weather& weather) {
  std::vector<Air> hours;
  for (const core::Sample& sample : weather.series.dry_bulb.samples()) hours.push_back(weather.at(sample.time).air);
  std::ranges::sort(hours, std::greater(), [](const Air& air) { return std::pair(air.dry_bulb, air.dew_point); });

  std::vector<Air> hottest;
  for (const Air& air : hours) {
    if (hottest.empty() || air.dew_point > hottest.back().dew_point) hottest.push_back(air);
  }
  return hottest;
}

auto normals_of(const Weather& weather) {
  return std::tie(weather.mean_c, weather.daily_range_c, weather.dew_point_c, weather.spell_c, weather.elevation_m,
                  weather.utc_offset_h, weather.warming_c);
}

/// A batch resolves one climate again and again, so the last is kept.
const Weather& with_typical_year(const Weather& climate) {
  thread_local Weather last;
  if (normals_of(last) == normals_of(climate)) return last;

  last = climate;
  last.series = typical_year(last);
  last.hottest = hottest_hours(last);
  return last;
}

void check_normals(const Weather& weather) {
  for (const auto* normals : {&weather.mean_c, &weather.daily_range_c, &weather.dew_point_c}) {
    if (normals->size() == 1 || normals->size() == 12) continue;
    throw core::ValueError(
        "give a catalog climate, a file, or 1 or 12 values each for mean_c, daily_range_c and dew_point_c");
  }
}

}  // namespace

Weather::Piece Weather::at(core::Instant time) const {
  const auto dry_bulb = series.dry_bulb.at(time);
  const auto dew_point = series.dew_point.at(time);
  const auto pressure = series.pressure.at(time);
  return {{celsius(dry_bulb.value + warming_c), celsius(dew_point.value + warming_c), pressure.value},
          std::min({dry_bulb.until, dew_point.until, pressure.until})};
}

void declare(core::Settings& settings, Weather& weather) {
  settings.add("name", weather.name, "Shown in results.");
  settings.add("mean_c", weather.mean_c, "Mean dry bulb of each month, or one for all.").within(-60, 55);
  settings.add("daily_range_c", weather.daily_range_c, "Mean of each day's highest less its lowest, likewise.")
      .within(0, 30);
  settings.add("dew_point_c", weather.dew_point_c, "Mean dew point, likewise.").within(-60, 35);
  settings.add("spell_c", weather.spell_c, "Standard deviation of the days about their month's mean.").within(0, 8);
  settings.add("elevation_m", weather.elevation_m, "Sets the air pressure.").within(-500, 6000);
  settings.add("utc_offset_h", weather.utc_offset_h, "Of local standard time.").within(-12, 14);
  settings.add("warming_c", weather.warming_c, "Added to every dry bulb and dew point, also a file's.").within(-20, 20);
  declare_source(settings, weather.source, "climates", "");
}

std::vector<std::string> load(Weather& weather) {
  if (weather.source.given()) {
    weather.series = read_weather(weather.source);
    weather.hottest = hottest_hours(weather);
  } else {
    check_normals(weather);
    const Weather& typical = with_typical_year(weather);
    weather.series = typical.series;
    weather.hottest = typical.hottest;
  }
  return weather.series.assumptions;
}

}  // namespace racktwin::power
