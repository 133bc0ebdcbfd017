#include <algorithm>
#include <cmath>
#include <functional>

#include "core/calendar.hpp"
#include "power/grid_files.hpp"
#include "testing.hpp"

namespace racktwin::testing {
namespace {

/// 100 kW of IT, idle or busy, for 10 hours.
Json steady_site(Overrides overrides) {
  overrides.insert(overrides.begin(), {"cluster.node.host.other=100 kW", "duration=10 h"});
  return run(ideal, overrides);
}

std::string series_file(const std::string& header, int rows, Seconds step,
                        const std::function<double(Seconds)>& value) {
  std::string text = "time," + header + "\n";
  for (int row = 0; row < rows; ++row)
    text += fmt::format("{},{}\n", core::to_iso(core::parse_instant("2024-06-03") + row * step), value(row * step));
  return text;
}

const std::string one_day = "{cluster: {nodes: 4}, start: 2025-07-15, jobs: [{model: llama3-8b, steps: 20000}]}";

}  // namespace

TEST_CASE("PUE applies once to energy and carbon and cost") {
  const Json result = steady_site(
      {"facility={cooling: {pue: 1.5}, grid: {carbon: 400 g/kWh, price: 0.10 USD/kWh, contracted_share: 25%}}"});
  CHECK(at(result, "energy.it_kwh") == near(1000));
  CHECK(at(result, "energy.facility_kwh") == near(1500));
  CHECK(at(result, "energy.peak_kw") == near(150));
  CHECK(at(result, "carbon.operational_kg") == near(600));
  CHECK(at(result, "carbon.market_based_kg") == near(450));
  CHECK(at(result, "cost.energy") == near(150));
}

TEST_CASE("energy is charged at the power of the state that used it") {
  const Json result = run(ideal, {"cluster.node.gpu.power={limit: 200 W, idle: 8 W, communication_share: 1}",
                                  "jobs=[{duration: 10 s}]", "duration=20 s"});
  CHECK(at(result, "energy.it_kwh") * 3.6e6 == near(10 * (0.95 * 200 + 0.05 * 8) + 10 * 8));
}

TEST_CASE("each breakdown sums to its total") {
  const Json result = run(example(), {"facility={cooling: hybrid, grid: {demand_charge: 12 USD/kW}}"});
  CHECK(sum_of(result["energy"]["breakdown_kwh"]) == near(at(result, "energy.facility_kwh"), 1e-12));
  CHECK(sum_of(result["cost"]["breakdown"]) == near(at(result, "cost.total"), 1e-12));
  CHECK(sum_of(result["cost"]["capex_breakdown"]) == near(at(result, "cost.capex"), 1e-12));
  const Json steady = run(example(), {"failures=none"})["energy"];
  CHECK(sum_of(steady["rack_kw"]) == near(128 * at(steady, "node_mean_kw")));
}

TEST_CASE("a series is integrated and a finer one of the same values changes nothing") {
  const Folder folder;
  const auto by_hour = [](Seconds time) { return 100 * (1 + std::floor(time / hour + 1e-9)); };
  const Json hourly =
      steady_site({"facility.grid.carbon=" + folder.write("a.csv", series_file("g/kWh", 10, hour, by_hour))});
  CHECK(at(hourly, "carbon.operational_kg") == near(550));
  CHECK(hourly["start"] == "2024-06-03T00:00:00Z");
  Dice dice(3);
  for (const int parts : {2, 4, 12}) {
    std::vector<double> values(48);
    for (double& value : values) value = dice.between(0, 900);
    const auto held = [&](Seconds time) { return values[static_cast<int>(time / hour + 1e-9)]; };
    const auto emitted = [&](int per_hour) {
      return at(run(one_day, {"start=2024-06-03T00:07Z",
                              "facility.grid.carbon=" +
                                  folder.write("b.csv", series_file("g/kWh", 48 * per_hour, hour / per_hour, held))}),
                "carbon.operational_kg");
    };
    CHECK(emitted(parts) == near(emitted(1), 1e-9));
  }
}

TEST_CASE("a run that outlasts its series says how it was extended") {
  const Folder folder;
  const Json result = steady_site(
      {"duration=48 h",
       "facility.grid.carbon=" +
           folder.write("a.csv", series_file("g/kWh", 24, hour, [](Seconds time) { return time / hour; }))});
  CHECK(at(result, "carbon.mean_g_per_kwh") == near(11.5));
  CHECK_SAYS(result["warnings"].dump(), "extended by repeating it");
}

TEST_CASE("a carbon file's column and unit come from its headers") {
  const Folder folder;
  const auto first = [&](const std::string& text, const core::SeriesHints& hints = {}) {
    return power::read_carbon({{folder.write("c.csv", text)}, hints}).series.samples().front().value;
  };
  const std::string two =
      "Datetime (UTC),Carbon Intensity gCO₂eq/kWh (LCA),Carbon Intensity gCO₂eq/kWh (direct),Low Carbon "
      "Percentage\n2024-01-01 00:00,50,30,90\n";
  CHECK(first(two) == 30);
  CHECK(first(two, {.column = "carbon intensity gco₂eq/kwh (lca)"}) == 50);
  CHECK(first("point_time,value,units\n2024-01-01T00:00Z,1000,lbs_co2_per_mwh\n") == near(453.59237));
  CHECK(first("timestamp,MOER,MOER version\n2024-01-01T00:00Z,1000,3.2\n") == near(453.59237));
  CHECK(first("t,x\n2024-01-01T00:00Z,0.25\n", {.unit = "kg/kWh"}) == 250);
  CHECK_SAYS(complaint([&] { first("t,north,south\n2024-01-01T00:00Z,1,2\n"); }), "set column to 'north' or 'south'");
  CHECK_SAYS(complaint([&] { first("t,g/kWh\n2024-01-01T00:00Z,5\n2024-01-01T01:00Z,-999\n"); }), "c.csv:3: -999");
}

TEST_CASE("prices may be negative or in another currency or by time of use") {
  const Folder folder;
  const auto euros = "facility.grid.price=" +
                     folder.write("p.csv", series_file("Price [EUR/MWh]", 10, hour,
                                                       [](Seconds time) { return time < 5 * hour ? 100 : -20; }));
  const Json converted = steady_site({euros, "exchange_rates={EUR: 1.5}"});
  CHECK(at(converted, "cost.energy") == near(1.5 * (50 - 10)));
  CHECK(converted["cost"]["exchange_rates"] == "1 EUR = 1.5 USD (the scenario's rate)");
  CHECK_SAYS(steady_site({euros})["cost"]["exchange_rates"], "the catalog's rate for 2024");
  CHECK_SAYS(refusal(ideal, {"facility.grid.price=" + folder.write("q.csv", "t,price\n2024-01-01,3\n")}), "set unit");
  // From 08:00 to 18:00 in Berlin, on a Friday and on a Saturday.
  const std::string tariff =
      "facility.grid.price={rate: 0.1 USD/kWh, time_zone: Europe/Berlin, periods: [{from_hour: 15.5, to_hour: 20, "
      "price: 0.3 USD/kWh, weekdays_only: true}]}";
  CHECK(at(steady_site({tariff, "start=2025-07-04T06:00Z"}), "cost.energy") == near(75 + 75));
  CHECK(at(steady_site({tariff, "start=2025-07-05T06:00Z"}), "cost.energy") == near(100));
  CHECK(at(steady_site({"duration=59 days", "facility.grid.demand_charge=10 USD/kW"}), "cost.breakdown.demand") ==
        near(2000));
}

TEST_CASE("capital and embodied carbon are spread over the hardware's life") {
  const Overrides owned{"cluster.node.gpu={price: 87600 USD, embodied: 876 kg, on_demand: 8 USD/h}",
                        "facility={cooling: {price: 0 USD/kW}, grid: {price: 0 USD/kWh}}",
                        "economics={hardware_life: 5 years, interest: 0, maintenance: 0, storage_price: 0 USD}",
                        "hall.rack={price: 0 USD, pdu_price: 0 USD}", "jobs=[{duration: 100 h}]"};
  const Json result = run(ideal, owned);
  CHECK(at(result, "cost.capex") == near(87600));
  CHECK(at(result, "cost.per_gpu_hour") == near(2));
  CHECK(at(result, "cost.ownership") == near(87600));
  CHECK(at(result, "carbon.embodied_kg") == near(2));
  CHECK(at(result, "cost.cloud_on_demand.total") == near(800));
  CHECK(at(result, "cost.cloud_on_demand.break_even_utilization") == near(0.25));
  // The five-year annuity factor at 10% is 0.263797.
  CHECK(at(run(ideal, {owned[0], owned[1], owned[2], owned[3], owned[4], "economics.interest=10%"}),
           "cost.per_gpu_hour") == near(2.63797, 1e-5));
}

TEST_CASE("an EPW's hours end at their label in local standard time") {
  const Folder folder;
  std::string text = "LOCATION,Test,,,,0,0,0,-7.0,0\nDATA PERIODS,1,1,Data,Sunday,1/1,12/31\n";
  for (int i = 0; i < 8760; ++i) {
    const core::Date date = core::date_of(i * hour);
    text += fmt::format("{},{},{},{},60,?,{},-5,50,83000\n", 2005 - date.month, date.month, date.day, i % 24 + 1,
                        i == 1 ? 99.9 : date.month + i % 24);
  }
  const auto weather = scenario_of(ideal, {"facility.weather=" + folder.write("a.epw", text)}).facility.weather;
  const auto dry_bulb = [&](const char* time) {
    return in_celsius(weather.at(core::parse_instant(time)).air.dry_bulb);
  };
  CHECK(dry_bulb("2031-07-01T07:30Z") == near(7));
  CHECK(dry_bulb("2031-07-01T06:30Z") == near(6 + 23));
  CHECK(dry_bulb("2031-01-01T08:30Z") == near(1));  // 99.9 marks a missing value.
  CHECK(weather.at({}).air.pressure_pa == 83000);
}

TEST_CASE("a weather table may be in Fahrenheit and a climate keeps its normals") {
  const Folder folder;
  const auto table =
      scenario_of(ideal, {"facility.weather=" +
                          folder.write("w.csv", "Date;Dew Point (°F);Temperature (°F)\n2024-01-01 00:00;32;86\n")})
          .facility.weather;
  CHECK(in_celsius(table.at({}).air.dry_bulb) == near(30));
  CHECK(in_celsius(table.at({}).air.dew_point) == Approx(0).margin(1e-9));
  const auto phoenix = scenario_of(ideal, {"facility.weather=phoenix"}).facility.weather;
  double sum = 0;
  for (const auto& sample : phoenix.series.dry_bulb.samples()) sum += sample.value;
  CHECK(sum / 8760 == Approx(24.67).margin(0.2));
}

TEST_CASE("a cap trades time for energy and a site limit finds its own") {
  const Json stock = run(one_day);
  const Json capped = run(one_day, {"cluster.power_cap=500 W"});
  CHECK(at(capped, "duration_s") > at(stock, "duration_s"));
  CHECK(at(capped, "energy.facility_kwh") < at(stock, "energy.facility_kwh"));
  const double limit = 0.8 * at(stock, "energy.peak_kw");
  const Json limited = run(one_day, {fmt::format("facility.power_limit={} kW", limit)});
  CHECK((at(limited, "energy.peak_kw") <= limit && at(limited, "energy.peak_kw") > 0.97 * limit));
  CHECK(at(limited, "duration_s") > at(stock, "duration_s"));
  CHECK(limited["feasible"] == true);
  CHECK(run(one_day, {"facility.power_limit=1 kW"})["feasible"] == false);
}

TEST_CASE("heat throttles the job on hot days and in a cooling outage") {
  const std::string chillerless = "facility.cooling={preset: air-economizer, air: {chiller: none, adiabatic: 0}}";
  const Json cool = run(one_day, {chillerless, "facility.weather=lulea"});
  const Json hot = run(one_day, {chillerless, "facility.weather={preset: phoenix, warming_c: 8}"});
  CHECK(at(cool, "energy.throttled_s") == 0);
  CHECK(at(hot, "duration_s") > at(cool, "duration_s"));
  CHECK(at(hot, "energy.hottest_gpu_c") <= 87);
  const auto lost = [&](const char* length) {
    return at(run(one_day, {"facility.cooling=direct-liquid",
                            fmt::format("facility.cooling_outages=[{{at: 1 h, duration: {}}}]", length)}),
              "duration_s") -
           at(run(one_day), "duration_s");
  };
  CHECK(lost("3 min") == Approx(0).margin(1e-3));
  CHECK((lost("2 h") > 3600 && lost("2 h") < 7500));
}

TEST_CASE("a load past the plant's capacity is told") {
  CHECK_SAYS(run(one_day, {"facility.capacity=25 kW"})["warnings"].dump(), "past the plant's capacity of 25 kW");
}

TEST_CASE("a plant or a tariff that cannot work is refused before the run") {
  const auto said = [](const std::string& setting) {
    return complaint([&] { std::ignore = scenario_of("{cluster: {}}", {setting}); });
  };
  CHECK_SAYS(said("facility.cooling={preset: air-chiller, air: {chiller: none}}"), "no way to reject its heat");
  CHECK_SAYS(said("facility.grid.price={preset: time-of-use, time_zone: Mars/Olympus}"), "Mars/Olympus");
  CHECK_SAYS(said("facility.grid.price.periods=[{from_hour: 8, to_hour: 8, price: 1 USD/kWh}]"), "ends when it begins");
}

TEST_CASE("the meter sees all that a job draws, also as it wakes from a shutdown, and spares are shared out") {
  const Json result =
      run("{cluster: {}, facility: {cooling: air-chiller, cooling_outages: [{at: 10 min, duration: 2 h}]}, "
          "failures: {spares: 1}, jobs: [{duration: 1 h}]}");
  REQUIRE(at(result, "duration_s") > 2 * 3600);
  CHECK(at(result, "energy.breakdown_kwh.gpus") ==
        near(8 * at(result, "jobs.0.gpu_mean_w") * at(result, "duration_s") / 3.6e6));
  CHECK(at(result, "jobs.0.footprint.energy_kwh") == near(at(result, "energy.facility_kwh")));
}

}  // namespace racktwin::testing
