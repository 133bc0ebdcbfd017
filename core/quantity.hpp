#pragma once

#include <compare>

namespace racktwin {

/// Exponents of the base units: second, byte, FLOP, joule, kelvin, kilogram, US dollar and metre.
struct Dimension {
  int time = 0;
  int data = 0;
  int work = 0;
  int energy = 0;
  int temperature = 0;
  int mass = 0;
  int money = 0;
  int length = 0;

  constexpr bool operator==(const Dimension&) const = default;

  [[nodiscard]] constexpr Dimension times(Dimension other, int power) const {
    return {time + power * other.time,
            data + power * other.data,
            work + power * other.work,
            energy + power * other.energy,
            temperature + power * other.temperature,
            mass + power * other.mass,
            money + power * other.money,
            length + power * other.length};
  }
};

/// A value in base units. A double holds every byte count up to 8 PiB exactly.
template <Dimension D>
class Quantity {
 public:
  static constexpr Dimension dimension = D;

  constexpr Quantity() = default;
  constexpr explicit Quantity(double base_units) : value_(base_units) {}

  [[nodiscard]] constexpr double value() const { return value_; }

  constexpr auto operator<=>(const Quantity&) const = default;
  constexpr Quantity operator-() const { return Quantity(-value_); }
  constexpr Quantity operator+(Quantity other) const { return Quantity(value_ + other.value_); }
  constexpr Quantity operator-(Quantity other) const { return Quantity(value_ - other.value_); }
  constexpr Quantity operator*(double factor) const { return Quantity(value_ * factor); }
  constexpr Quantity operator/(double divisor) const { return Quantity(value_ / divisor); }
  constexpr Quantity& operator+=(Quantity other) { return *this = *this + other; }
  constexpr Quantity& operator-=(Quantity other) { return *this = *this - other; }
  constexpr Quantity& operator*=(double factor) { return *this = *this * factor; }
  friend constexpr Quantity operator*(double factor, Quantity quantity) { return quantity * factor; }

 private:
  double value_ = 0;
};

/// A quantity of dimension `D`, or a plain number where the units have cancelled.
template <Dimension D>
constexpr auto in_dimension(double value) {
  if constexpr (D == Dimension{}) {
    return value;
  } else {
    return Quantity<D>(value);
  }
}

template <Dimension A, Dimension B>
constexpr auto operator*(Quantity<A> left, Quantity<B> right) {
  return in_dimension<A.times(B, 1)>(left.value() * right.value());
}

template <Dimension A, Dimension B>
constexpr auto operator/(Quantity<A> left, Quantity<B> right) {
  return in_dimension<A.times(B, -1)>(left.value() / right.value());
}

using Seconds = Quantity<Dimension{.time = 1}>;
using Bytes = Quantity<Dimension{.data = 1}>;
using Bandwidth = Quantity<Dimension{.time = -1, .data = 1}>;
using Flops = Quantity<Dimension{.work = 1}>;
using FlopRate = Quantity<Dimension{.time = -1, .work = 1}>;
using Frequency = Quantity<Dimension{.time = -1}>;
using Joules = Quantity<Dimension{.energy = 1}>;
using Watts = Quantity<Dimension{.time = -1, .energy = 1}>;
using Kelvin = Quantity<Dimension{.temperature = 1}>;
using Kilograms = Quantity<Dimension{.mass = 1}>;
using Dollars = Quantity<Dimension{.money = 1}>;
using CarbonIntensity = Quantity<Dimension{.energy = -1, .mass = 1}>;
using EnergyPrice = Quantity<Dimension{.energy = -1, .money = 1}>;
using PowerPrice = Quantity<Dimension{.time = 1, .energy = -1, .money = 1}>;
using Rent = Quantity<Dimension{.time = -1, .money = 1}>;
using MassFlow = Quantity<Dimension{.time = -1, .mass = 1}>;
using Metres = Quantity<Dimension{.length = 1}>;
using SquareMetres = Quantity<Dimension{.length = 2}>;

inline constexpr Seconds microsecond{1e-6};
inline constexpr Seconds hour{3600};
inline constexpr Seconds day = 24 * hour;
inline constexpr Seconds year = 365 * day;
inline constexpr Bytes mebibyte{1 << 20};
inline constexpr Bytes gibibyte{1 << 30};
inline constexpr Bandwidth gigabit_per_second{1.25e8};
inline constexpr Watts kilowatt{1e3};
inline constexpr Joules kilowatt_hour = kilowatt * hour;
inline constexpr CarbonIntensity gram_per_kwh = Kilograms{1e-3} / kilowatt_hour;
inline constexpr EnergyPrice dollar_per_mwh = Dollars{1e-3} / kilowatt_hour;

constexpr Kelvin celsius(double degrees) { return Kelvin(degrees + 273.15); }
constexpr double in_celsius(Kelvin temperature) { return temperature.value() - 273.15; }

}  // namespace racktwin
