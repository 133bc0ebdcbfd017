#include "core/units.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"

namespace racktwin::core {
namespace {

struct Unit {
  std::string name;
  double factor;
  double offset = 0;
};

struct Family {
  Dimension dimension;
  std::string example;
  std::vector<Unit> written;  // Ascending; the ones that output uses.
  std::vector<Unit> others;   // Further spellings that input may use.
};

std::vector<Unit> prefixed(const std::vector<Unit>& bases, bool binary = false) {
  std::vector<Unit> units;
  for (const auto& base : bases) {
    double power = 0;
    for (const std::string prefix : {"", "k", "M", "G", "T", "P", "E"}) {
      units.push_back({prefix + base.name, base.factor * std::pow(1000.0, power)});
      if (prefix == "k") units.push_back({"K" + base.name, base.factor * 1000});
      if (binary && power > 0) {
        units.push_back({(prefix == "k" ? "K" : prefix) + "i" + base.name, base.factor * std::pow(1024.0, power)});
      }
      ++power;
    }
  }
  return units;
}

std::vector<Unit> spelled_times() {
  std::vector<Unit> units{{"ns", 1e-9}, {"µs", 1e-6}, {"μs", 1e-6}, {"d", day.value()}, {"y", year.value()}};
  for (const Unit& unit : std::vector<Unit>{{"nanosecond", 1e-9},
                                            {"microsecond", 1e-6},
                                            {"millisecond", 1e-3},
                                            {"msec", 1e-3},
                                            {"sec", 1},
                                            {"second", 1},
                                            {"min", 60},
                                            {"minute", 60},
                                            {"hr", hour.value()},
                                            {"hour", hour.value()},
                                            {"day", day.value()},
                                            {"week", 7 * day.value()},
                                            {"month", year.value() / 12},
                                            {"yr", year.value()},
                                            {"year", year.value()}}) {
    units.push_back(unit);
    units.push_back({unit.name + "s", unit.factor});
  }
  return units;
}

const std::vector<Family>& families() {
  constexpr double kwh = kilowatt_hour.value();
  constexpr double pound = 0.45359237;
  constexpr double foot = 0.3048;
  constexpr double fahrenheit = 5.0 / 9;
  static const std::vector<Family> table{
      {Seconds::dimension,
       "36 h",
       {{"us", 1e-6}, {"ms", 1e-3}, {"s", 1}, {"min", 60}, {"h", 3600}, {"days", day.value()}, {"years", year.value()}},
       spelled_times()},
      {Bytes::dimension,
       "80 GiB",
       {{"B", 1}, {"KiB", 1024}, {"MiB", mebibyte.value()}, {"GiB", gibibyte.value()}},
       prefixed({{"B", 1}, {"bytes", 1}, {"b", 0.125}, {"bit", 0.125}}, true)},
      {Bandwidth::dimension,
       "400 Gb/s",
       {{"B/s", 1}, {"MB/s", 1e6}, {"GB/s", 1e9}},
       prefixed({{"B/s", 1}, {"Bps", 1}, {"b/s", 0.125}, {"bps", 0.125}, {"bit/s", 0.125}}, true)},
      {FlopRate::dimension,
       "989 TFLOP/s",
       {{"GFLOP/s", 1e9}, {"TFLOP/s", 1e12}},
       prefixed({{"FLOP/s", 1}, {"FLOPS", 1}, {"FLOPS/s", 1}})},
      {Flops::dimension, "2 GFLOP", {{"MFLOP", 1e6}, {"GFLOP", 1e9}}, prefixed({{"FLOP", 1}, {"FLOPs", 1}})},
      {Frequency::dimension, "20/s", {{"/s", 1}}, {{"/min", 1.0 / 60}, {"/h", 1.0 / 3600}, {"/day", 1 / day.value()}}},
      {Watts::dimension, "1.5 MW", {{"W", 1}, {"kW", 1e3}, {"MW", 1e6}}, {{"GW", 1e9}}},
      {Joules::dimension, "800 MWh", {{"kWh", kwh}, {"MWh", 1e3 * kwh}}, prefixed({{"J", 1}, {"Wh", 3600}})},
      {Kelvin::dimension,
       "30 °C",
       {{"K", 1}},
       {{"C", 1, 273.15},
        {"°C", 1, 273.15},
        {"degC", 1, 273.15},
        {"F", fahrenheit, 459.67 * fahrenheit},
        {"°F", fahrenheit, 459.67 * fahrenheit}}},
      {Kilograms::dimension,
       "1300 kg",
       {{"kg", 1}, {"t", 1e3}},
       {{"g", 1e-3}, {"lb", pound}, {"tonnes", 1e3}, {"L", 1}, {"m3", 1e3}, {"m³", 1e3}}},
      {Metres::dimension, "1.2 m", {{"m", 1}}, {{"cm", 0.01}, {"mm", 1e-3}, {"ft", foot}}},
      {SquareMetres::dimension,
       "500 m2",
       {{"m2", 1}},
       {{"m²", 1}, {"ft2", foot * foot}, {"ft²", foot * foot}, {"sqft", foot * foot}}},
      {CarbonIntensity::dimension,
       "400 g/kWh",
       {{"g/kWh", 1e-3 / kwh}},
       {{"kg/kWh", 1 / kwh},
        {"kg/MWh", 1e-3 / kwh},
        {"t/MWh", 1 / kwh},
        {"lb/MWh", pound * 1e-3 / kwh},
        {"lbs/MWh", pound * 1e-3 / kwh}}},
      // The currency is taken off before these are looked up.
      {Dollars::dimension, "300000 USD", {{"", 1}}, {{"k", 1e3}, {"M", 1e6}, {"B", 1e9}}},
      {EnergyPrice::dimension, "0.10 USD/kWh", {{"/kWh", 1 / kwh}}, {{"/MWh", 1e-3 / kwh}}},
      {PowerPrice::dimension, "15 USD/kW", {{"/kW", 1e-3}}, {{"/W", 1}, {"/MW", 1e-6}, {"M/MW", 1}}},
      {Rent::dimension,
       "55 USD/h",
       {{"/h", 1.0 / 3600}},
       {{"/hour", 1.0 / 3600}, {"/day", 1 / day.value()}, {"/month", 12 / year.value()}, {"/year", 1 / year.value()}}},
  };
  return table;
}

const Family& family_of(Dimension dimension) { return *std::ranges::find(families(), dimension, &Family::dimension); }

struct Amount {
  double number;
  std::string unit;
};

Amount split_amount(std::string_view given) {
  std::string text(given);
  for (const char* filler : {"_", "\u00a0", "\u202f"}) text = replace_all(text, filler, "");
  if (contains(text, ",")) {
    throw ValueError(fmt::format("'{}' has a comma, which could mark decimals or thousands; write 1.5 or 1500", given));
  }
  std::string_view rest = trim(text);
  if (rest.starts_with('+')) rest.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
  if (error != std::errc() || !std::isfinite(number)) {
    throw ValueError(fmt::format("'{}' is not a finite number; start the value with digits", given));
  }
  return {number, replace_all(rest.substr(end - rest.data()), " ", "")};
}

/// Letter case is forgiven wherever it cannot change the meaning: `kw` is fine, `gb/s` is not.
Unit find_unit(const Family& family, const std::string& name, std::string_view given) {
  std::vector<Unit> loose;
  for (const auto* units : {&family.written, &family.others}) {
    for (const auto& unit : *units) {
      if (unit.name == name) return unit;
      if (lower(unit.name) == lower(name)) loose.push_back(unit);
    }
  }
  if (loose.empty()) {
    throw ValueError(fmt::format("'{}' {}; write it like {}", given,
                                 name.empty() ? "needs a unit" : "has an unknown unit", family.example));
  }
  for (const auto& other : loose) {
    if (other.factor == loose.front().factor) continue;
    throw ValueError(
        fmt::format("'{}' could mean bytes or bits; write {} or {}", given, loose.front().name, other.name));
  }
  return loose.front();
}

/// Takes the currency's code or sign out of `text`.
std::string take_currency(std::string& text, const Family& family) {
  for (const auto& [sign, code] : {std::pair{"$", "USD"}, {"€", "EUR"}, {"£", "GBP"}}) {
    if (!contains(text, sign)) continue;
    text = replace_all(text, sign, "");
    return code;
  }
  const auto is_letter = [](char letter) { return std::isalpha(static_cast<unsigned char>(letter)) != 0; };
  for (auto end = std::min(text.find('/'), text.size()); end >= 3; --end) {
    std::string code = text.substr(end - 3, 3);
    if (!std::ranges::all_of(code, is_letter)) continue;
    text.erase(end - 3, 3);
    for (char& letter : code) letter = static_cast<char>(std::toupper(letter));
    return code;
  }
  throw ValueError(fmt::format("'{}' needs a currency; write it like {}", text, family.example));
}

}  // namespace

double ExchangeRates::to_dollars(const std::string& currency) {
  const auto rate = dollars_per_unit.find(currency);
  if (rate == dollars_per_unit.end()) {
    throw ValueError(fmt::format("no exchange rate for {0}; add exchange_rates: {{{0}: DOLLARS_PER_UNIT}}", currency));
  }
  if (currency != "USD") used.insert(currency);
  return rate->second;
}

double parse_quantity(std::string_view text, Dimension dimension, ExchangeRates& rates) {
  const Family& family = family_of(dimension);
  std::string rest(text);
  const double exchange = dimension.money != 0 ? rates.to_dollars(take_currency(rest, family)) : 1;
  auto [number, name] = split_amount(rest);
  if (dimension.mass != 0) {
    name = lower(name);
    for (const char* gas : {"co2eq", "co2e", "co2", "co₂eq", "co₂e", "co₂"}) name = replace_all(name, gas, "");
  }
  if (number == 0 && name.empty() && dimension.temperature == 0) return 0;
  const Unit unit = find_unit(family, name, text);
  return (number * unit.factor + unit.offset) * exchange;
}

Kelvin parse_temperature_difference(std::string_view text) {
  const auto [number, name] = split_amount(text);
  return Kelvin(number * find_unit(family_of(Kelvin::dimension), name, text).factor);
}

std::optional<Seconds> time_unit_named(std::string_view name) {
  const Family& family = family_of(Seconds::dimension);
  for (const auto* units : {&family.written, &family.others}) {
    if (const auto unit = std::ranges::find(*units, name, &Unit::name); unit != units->end())
      return Seconds(unit->factor);
  }
  return std::nullopt;
}

double parse_number(std::string_view text) {
  const auto [number, unit] = split_amount(text);
  if (unit == "%") return number / 100;
  if (!unit.empty()) throw ValueError(fmt::format("'{}' is not a plain number; leave out '{}'", text, unit));
  return number;
}

std::int64_t parse_count(std::string_view text, bool allow_thousands) {
  static const std::map<std::string, double> scales{{"", 1},    {"k", 1e3}, {"m", 1e6},
                                                    {"g", 1e9}, {"b", 1e9}, {"t", 1e12}};
  const auto [number, suffix] = split_amount(text);
  const auto scale = scales.find(lower(suffix));
  if (scale == scales.end()) throw ValueError(fmt::format("'{}' is not a count; write it like 128, 1e12 or 15T", text));
  if (scale->first == "k" && !allow_thousands) {
    throw ValueError(fmt::format("'{}' could mean {} or {}; write it out", text, number * 1000, number * 1024));
  }
  const double count = number * scale->second;
  if (std::abs(count) > 1e18) throw ValueError(fmt::format("'{}' is too large; the limit is 1e18", text));
  if (std::abs(count - std::round(count)) > 1e-12 * std::abs(count)) {
    throw ValueError(fmt::format("'{}' is not a whole number; round it", text));
  }
  return std::llround(count);
}

std::string example_of(Dimension dimension) { return family_of(dimension).example; }

std::string write_quantity(double value, Dimension dimension) {
  const auto& units = family_of(dimension).written;
  const Unit* unit = &units.front();
  for (const auto& larger : units) {
    if (std::abs(value) >= larger.factor) unit = &larger;
  }
  return fmt::format("{:.10g} {}{}", value / unit->factor, dimension.money != 0 ? "USD" : "", unit->name);
}

}  // namespace racktwin::core
