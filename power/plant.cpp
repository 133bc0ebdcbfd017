#include "power/plant.hpp"

#include <algorithm>
#include <cmath>

#include "power/chiller.hpp"

namespace racktwin::power {
namespace {

constexpr double air_joules_per_m3_kelvin = 1.2 * 1005;
constexpr double water_joules_per_m3_kelvin = 4.18e6;
constexpr double air_joules_per_kg_kelvin = 1005;
constexpr auto latent_heat = Joules(2.44e6) / Kilograms(1);
constexpr double lowest_speed = 0.3;
constexpr Kelvin condenser_range{5};

/// Fan and pump power goes as the cube of speed, and a drive has a lowest speed.
double at_speed(double speed) {
  const double driven = std::clamp(speed, lowest_speed, 1.0);
  return driven * driven * driven;
}

/// Solves one loop, and adds what it draws and rejects to the plant's state.
class LoopSolver {
 public:
  LoopSolver(const PlantDesign& design, const Loop& loop, const Air& outdoors, Kelvin wet, double load,
             PlantState& state)
      : design_(design), loop_(loop), outdoors_(outdoors), wet_bulb_(wet), load_(load), state_(state) {}

  /// Returns the supply temperature that it achieves.
  Kelvin solve(Watts heat, Watts reusable) {
    if (heat <= Watts{}) return loop_.supply;
    design_heat_ = heat / load_;
    heat += move(Use::air_handlers, loop_.fan_pressure_pa / (air_joules_per_m3_kelvin * design_.fan_efficiency),
                 loop_.rise);
    heat +=
        move(Use::pumps, loop_.pump_pressure_pa / (water_joules_per_m3_kelvin * design_.pump_efficiency), loop_.rise);
    state_.heat.reused += reusable;
    heat -= reusable;
    const Watts left = loop_.economizer == Economizer::airside ? with_outdoor_air(heat) : with_water(heat);
    // Outdoor air needs no water circuit until the chiller runs.
    const double circulating = loop_.economizer != Economizer::airside ? 1 : left > Watts{} ? left / heat : 0;
    state_.heat.to_air += move(Use::pumps, circulating * water_pump_kelvin(), loop_.range);
    chill(left);
    run_towers();
    const Kelvin overload = std::max(0.0, load_ - 1) * (loop_.approach + loop_.range);
    return loop_.supply + overload + (loop_.chiller == Condenser::none ? std::max(shortfall_, Kelvin{}) : Kelvin{});
  }

 private:
  [[nodiscard]] Kelvin water_needed() const { return loop_.supply - loop_.approach; }
  [[nodiscard]] double water_pump_kelvin() const {
    return design_.water_pressure_pa / (water_joules_per_m3_kelvin * design_.pump_efficiency);
  }

  /// A fan or pump whose work alone would warm the fluid by `own_kelvin` at full flow. Flow follows the load.
  Watts move(Use use, double own_kelvin, Kelvin warming) {
    const Watts power = design_heat_ * (own_kelvin / warming.value()) * at_speed(load_) * std::max(1.0, load_);
    state_.power[use] += power;
    return power;
  }

  void run_outdoor_fans(const Rejector& rejector, Watts heat, Kelvin headroom) {
    const Watts power = rejector.fan_share * heat * at_speed(rejector.approach / std::max(headroom, rejector.approach));
    state_.power[Use::heat_rejection] += power;
    state_.heat.to_air += power;
  }

  /// Cools the outdoor air toward `wanted` as far as evaporation can. The air that carries `heat` warms by `rise`.
  Kelvin precool(Kelvin wanted, Watts heat, Kelvin rise) {
    if (outdoors_.dew_point > design_.highest_dew_point) return outdoors_.dry_bulb;
    const Kelvin coldest = outdoors_.dry_bulb - loop_.adiabatic * (outdoors_.dry_bulb - wet_bulb_);
    const Kelvin cooled = std::clamp(wanted, std::min(coldest, outdoors_.dry_bulb), outdoors_.dry_bulb);
    state_.water += heat * ((outdoors_.dry_bulb - cooled) / rise) / latent_heat;
    return cooled;
  }

  /// Returns the heat that is left. Outdoor air helps as long as it is cooler than the return air.
  Watts with_outdoor_air(Watts heat) {
    if (outdoors_.dew_point > design_.highest_dew_point && loop_.chiller != Condenser::none) return heat;
    shortfall_ = precool(loop_.supply, heat, loop_.rise) - loop_.supply;
    // In the cold, return air is mixed in and only a little outdoor air has to be humidified.
    const Kelvin warming = std::max(loop_.rise, loop_.supply + loop_.rise - outdoors_.dry_bulb);
    const double dryness = humidity_ratio(design_.lowest_dew_point, outdoors_.pressure_pa) -
                           humidity_ratio(outdoors_.dew_point, outdoors_.pressure_pa);
    state_.water += MassFlow(heat.value() / (air_joules_per_kg_kelvin * warming.value()) * std::max(0.0, dryness));
    const Watts left = unmet(heat, shortfall_ / loop_.rise);
    state_.heat.to_air += heat - left;
    return left;
  }

  /// Dry coolers and then towers cool the returning water as far as they can. Returns the heat that is left.
  Watts with_water(Watts heat) {
    const bool has_dry = loop_.economizer == Economizer::dry || loop_.economizer == Economizer::dry_then_tower;
    const bool has_tower = loop_.economizer == Economizer::tower || loop_.economizer == Economizer::dry_then_tower;
    Watts left = heat;
    if (has_dry) {
      const Rejector& cooler = design_.dry_cooler;
      shortfall_ = precool(water_needed() - cooler.approach, heat, loop_.range) + cooler.approach - water_needed();
      run_outdoor_fans(cooler, heat, water_needed() - outdoors_.dry_bulb);
      left = has_tower ? heat * std::clamp(shortfall_ / loop_.range, 0.0, 1.0) : unmet(heat, shortfall_ / loop_.range);
      state_.heat.to_air += heat - left;
    }
    if (!has_tower) return left;
    const Kelvin tower_shortfall = wet_bulb_ + design_.tower.approach - water_needed();
    shortfall_ = has_dry ? std::min(shortfall_, tower_shortfall) : tower_shortfall;
    const Watts after_tower = unmet(heat, shortfall_ / loop_.range);
    tower_heat_ += left - after_tower;
    return after_tower;
  }

  /// Without a chiller the loop warms until the economizer takes it all.
  [[nodiscard]] Watts unmet(Watts heat, double share) const {
    return loop_.chiller == Condenser::none ? Watts{} : heat * std::clamp(share, 0.0, 1.0);
  }

  void chill(Watts heat) {
    const bool by_water = loop_.chiller == Condenser::water;
    const Kelvin condensing = by_water ? wet_bulb_ + design_.tower.approach + design_.chiller.water_approach
                                       : outdoors_.dry_bulb + design_.chiller.air_approach;
    const Watts compressors = compressor_power(design_.chiller, design_heat_, heat, water_needed(), condensing);
    state_.power[Use::chillers] += compressors;
    (by_water ? tower_heat_ : state_.heat.to_air) += heat + compressors;
    if (!by_water) run_outdoor_fans(design_.dry_cooler, heat + compressors, Kelvin{});
  }

  void run_towers() {
    const Watts pumps = tower_heat_ * (water_pump_kelvin() / condenser_range.value());
    state_.power[Use::pumps] += pumps;
    state_.heat.by_tower += tower_heat_ + pumps;
    run_outdoor_fans(design_.tower, tower_heat_,
                     loop_.economizer == Economizer::none ? Kelvin{} : water_needed() - wet_bulb_);
    // All of the heat is taken to leave as vapour, which overstates the water in cold weather.
    state_.water +=
        (tower_heat_ + pumps) / latent_heat * (design_.concentration_cycles / (design_.concentration_cycles - 1));
  }

  const PlantDesign& design_;
  const Loop& loop_;
  const Air& outdoors_;
  Kelvin wet_bulb_;
  double load_;
  PlantState& state_;
  Watts design_heat_;
  Watts tower_heat_;
  Kelvin shortfall_;  // How much warmer than needed the economizer alone leaves the loop.
};

}  // namespace

PlantState run_plant(const PlantDesign& design, Watts capacity, const Breakdown<Watts>& it, const Air& outdoors) {
  const bool gpus_on_liquid = design.liquid_share > 0;
  PlantState state{.power = it, .gpu_supply = gpus_on_liquid ? design.liquid.supply : design.air.supply};
  if (design.pue || it.it() <= Watts{}) {
    state.power[Use::overhead] = it.it() * (design.pue.value_or(1) - 1);
    state.heat.to_air = state.power.total();
    return state;
  }
  const Electrical& losses = design.electrical;
  const double load = it.it() / capacity;
  state.power[Use::ups] = capacity * (losses.ups_fixed + losses.ups_linear * load + losses.ups_quadratic * load * load);
  state.power[Use::distribution] = capacity * losses.distribution * load * load;
  state.power[Use::lighting] = capacity * losses.lighting;
  const Watts to_liquid = design.liquid_share * it.nodes();
  const Watts to_air = state.power.total() - to_liquid;
  const Watts reused = design.heat_reuse * it.it();
  const Kelvin wet = wet_bulb(outdoors);
  const Kelvin liquid =
      LoopSolver(design, design.liquid, outdoors, wet, load, state).solve(to_liquid, std::min(reused, to_liquid));
  const Kelvin air =
      LoopSolver(design, design.air, outdoors, wet, load, state).solve(to_air, std::max(reused - to_liquid, Watts{}));
  state.gpu_supply = gpus_on_liquid ? liquid : air;
  return state;
}

}  // namespace racktwin::power
