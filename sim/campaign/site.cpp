#include "sim/campaign/site.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "core/spoken.hpp"
#include "power/gpu_power.hpp"
#include "power/it_power.hpp"
#include "sim/scenario/as_built.hpp"

namespace racktwin::sim {
namespace {

using power::PlantState;
using power::Use;

constexpr Seconds transient_step{10};
constexpr Kelvin settled{0.1};

constexpr std::size_t most_exact_intervals = 200'000;

/// `earlier` comes to stand for both, with their mean draw.
void blend(Interval& earlier, const Interval& later) {
  const double weight = later.length / (earlier.length += later.length);
  auto& draws = earlier.plant.power.by_use;
  for (std::size_t use = 0; use < draws.size(); ++use)
    draws[use] += weight * (later.plant.power.by_use[use] - draws[use]);
  earlier.plant.water += weight * (later.plant.water - earlier.plant.water);
  earlier.busy_gpus += weight * (later.busy_gpus - earlier.busy_gpus);
  earlier.gpu_temperature += weight * (later.gpu_temperature - earlier.gpu_temperature);
}

}  // namespace

int highest_level(int highest, const std::function<bool(int)>& is_allowed) {
  if (is_allowed(highest)) return highest;
  int low = 0;
  while (highest - low > 1) {
    const int middle = (low + highest) / 2;
    (is_allowed(middle) ? low : highest) = middle;
  }
  return low;
}

Site::Site(const Scenario& pool, const AsBuilt& built, Watts capacity, core::Instant start, RunningPool& jobs,
           bool keep_details, std::optional<Seconds> grain)
    : scenario_(pool),
      facility_(pool.facility),
      node_(pool.cluster.node),
      built_(built),
      start_(start),
      jobs_(jobs),
      keep_details_(keep_details),
      grain_(grain),
      campaign_{.bill = built_.bill(), .capacity = capacity, .lowest_cap = pool.power_cap()},
      conditions_until_(start) {
  const power::Air first_hour = facility_.weather.at(start_).air;
  campaign_.idle = power::run_plant(facility_.cooling, capacity, built_.it_power(0, {}), first_hour).power.total();
}

Watts Site::most_draw(int level) const {
  const auto it = built_.most_it_power(jobs_.busy_gpus(), cap_at(level));
  return power::run_plant(facility_.cooling, campaign_.capacity, it, interval_.outdoors).power.total();
}

Watts Site::design_draw(int level, const power::Air& outdoors) const {
  const auto it = built_.most_it_power(scenario_.cluster.gpus(), cap_at(level));
  return power::run_plant(facility_.cooling, campaign_.capacity, it, outdoors).power.total();
}

PlantState Site::plant_under(std::optional<Watts> cap) {
  const auto it = built_.it_power(jobs_.busy_gpus(), jobs_.busy_draw(cap));
  return power::run_plant(facility_.cooling, campaign_.capacity, it, interval_.outdoors);
}

power::Thermal Site::thermal_under(const PlantState& plant) const {
  return transient_ ? *transient_ : power::Thermal(facility_.cooling, node_.gpu.power, plant.gpu_supply);
}

bool Site::cool_enough(Watts cap, const PlantState& plant) {
  const auto [draw, is_new] = compute_draws_.try_emplace(cap);
  if (is_new) draw->second = power::draw_under(node_.gpu.power, node_.gpu.power.compute_share, cap);
  return draw->second <= thermal_under(plant).sustainable_draw();
}

Watts Site::cap_at(int level) const {
  if (level == cap_levels) return scenario_.power_cap();
  const Watts lowest =
      std::min(scenario_.power_cap(), power::draw_under(node_.gpu.power, node_.gpu.power.compute_share, {}));
  return lowest + (scenario_.power_cap() - lowest) * level / cap_levels;
}

/// None if even the lowest cap overheats the GPUs.
std::optional<Watts> Site::choose_cap(int highest, PlantState& plant) {
  int solved = -1;
  const auto is_cool = [&](int level) {
    if (std::exchange(solved, level) != level) plant = plant_under(cap_at(level));
    return jobs_.busy_gpus() == 0 || cool_enough(cap_at(level), plant);
  };
  const int level = highest_level(highest, is_cool);
  held_by_heat_ = level < highest;
  if (is_cool(level)) return cap_at(level);

  plant = plant_under(std::nullopt);
  return std::nullopt;
}

/// A new cap changes how much of the time the jobs work: they wake from a shutdown, or their data can keep up. So the
/// choice is made again until it holds.
std::optional<Watts> Site::apply_cap(int highest) {
  auto cap = choose_cap(highest, interval_.plant);
  for (int round = 1; jobs_.set_cap(cap, now_); ++round) {
    if (cap && round < cap_levels) {
      cap = choose_cap(highest, interval_.plant);
    } else {
      interval_.plant = plant_under(cap);
    }
  }
  return cap;
}

bool Site::in_outage() const {
  return std::ranges::any_of(facility_.cooling_outages, [&](const power::Outage& outage) {
    return now_ + Seconds(1e-6) >= outage.at && now_ + Seconds(1e-6) < outage.at + outage.duration;
  });
}

Seconds Site::time_to_next_edge() const {
  Seconds time = transient_ || in_outage() ? transient_step : Seconds(std::numeric_limits<double>::infinity());
  const auto consider = [&](Seconds edge) { time = edge > now_ + Seconds(1e-6) ? std::min(time, edge - now_) : time; };
  for (const auto& outage : facility_.cooling_outages) {
    consider(outage.at);
    consider(outage.at + outage.duration);
  }
  return time;
}

/// Outside an outage and the recovery from it, temperatures follow the weather with no lag.
void Site::follow_temperature(Interval& interval) {
  const Watts draw =
      jobs_.busy_gpus() > 0
          ? jobs_.busy_draw(interval.cap > Watts{} ? std::optional(interval.cap) : std::nullopt) / interval.busy_gpus
          : node_.gpu.power.idle;
  power::Thermal thermal = thermal_under(interval.plant);
  if (!transient_) thermal.heat_gpu(year, draw);
  if (in_outage()) {
    thermal.coast(interval.length, interval.plant.power.it() / campaign_.capacity);
    for (const Use stopped : {Use::air_handlers, Use::pumps, Use::chillers, Use::heat_rejection})
      interval.plant.power[stopped] = {};
    interval.plant.water = {};
    interval.plant.heat = {};
  } else {
    thermal.cool(interval.length, interval.plant.gpu_supply);
  }
  thermal.heat_gpu(interval.length, draw);
  transient_.reset();
  if (in_outage() || thermal.supply() > interval.plant.gpu_supply + settled) transient_.emplace(thermal);
  interval.plant.gpu_supply = thermal.supply();
  interval.gpu_temperature = thermal.gpu();
}

void Site::measure_racks(Watts cap) {
  const topology::Floor& floor = *scenario_.floor;
  std::vector<power::NodeLoad> loads(floor.racks.size());
  std::vector<Watts> busiest_gpu(loads.size(), node_.gpu.power.idle);
  jobs_.each_busy_gpu(cap, [&](int gpu, Watts draw) {
    const int rack = floor.equipment.devices[scenario_.cluster.node_of(gpu)].rack;
    ++loads[rack].busy_gpus;
    loads[rack].busy_draw += draw;
    busiest_gpu[rack] = std::max(busiest_gpu[rack], draw);
  });

  campaign_.racks.clear();
  campaign_.rack_temperatures.clear();
  for (std::size_t rack = 0; rack < loads.size(); ++rack) {
    loads[rack].nodes = floor.racks[rack].nodes;
    if (loads[rack].nodes == 0) continue;
    campaign_.racks.push_back(power::node_power(node_, loads[rack], built_.air_share()).total());

    power::Thermal thermal(facility_.cooling, node_.gpu.power, interval_.plant.gpu_supply);
    thermal.heat_gpu(year, busiest_gpu[rack]);
    campaign_.rack_temperatures.push_back(thermal.gpu());
  }
}

void Site::note_peaks() {
  const power::Breakdown<Watts>& draws = interval_.plant.power;
  if (interval_.cap > Watts{} && draws.it() > campaign_.ledger.it_peak) {
    measure_racks(interval_.cap);
    const double at_the_wall = (1 + node_.host.fan_share * built_.air_share()) / node_.host.supply_efficiency;
    campaign_.swing = jobs_.swing(interval_.cap) * at_the_wall;
  }
  campaign_.ledger.note_peak(interval_);
}

void Site::record(const Interval& interval) {
  if (interval.cap == Watts{}) campaign_.shut_down += interval.length;
  if (interval.cap > Watts{} && interval.cap < scenario_.power_cap()) {
    (held_by_heat_ ? campaign_.held_by_heat : campaign_.held_by_site) += interval.length;
    campaign_.lowest_cap = std::min(campaign_.lowest_cap, interval.cap);
  }

  campaign_.ledger.add(interval);
  if (!keep_details_) return;
  auto& kept = campaign_.intervals;
  if (kept.size() == most_exact_intervals) grain_ = hour;
  const bool joins = grain_ && !kept.empty() && kept.back().length < *grain_ && kept.back().start >= conditions_since_;
  joins ? blend(kept.back(), interval) : kept.push_back(interval);
}

void Site::observe(Seconds now) {
  now_ = now;
  interval_.start = start_ + now;
  if (interval_.start >= conditions_until_ - Seconds(1e-6)) {
    const core::Instant clock = conditions_since_ = std::max(interval_.start, conditions_until_);
    const auto weather = facility_.weather.at(clock);
    const auto carbon = facility_.grid.carbon.series.at(clock);
    const auto price = facility_.grid.price.at(clock);
    interval_.outdoors = weather.air;
    interval_.carbon = carbon.value * gram_per_kwh;
    interval_.price = price.value * dollar_per_mwh;
    conditions_until_ = std::min({weather.until, carbon.until, price.until, campaign_.ledger.month_end(clock)});
  }
}

Seconds Site::begin(int level) {
  interval_.busy_gpus = jobs_.busy_gpus();
  const auto cap = apply_cap(jobs_.busy_gpus() > 0 ? level : cap_levels);
  interval_.cap = cap.value_or(Watts{});
  if (cap) last_progress_ = now_;
  if (now_ - last_progress_ > year) {
    throw core::InputError(
        {{{},
          "facility.cooling",
          "it is too hot for the GPUs to run at any time of the year; add a chiller or lower the supply temperature"}});
  }
  return std::min(time_to_next_edge(), conditions_until_ - interval_.start);
}

void Site::pass(Seconds length) {
  if (length <= Seconds{}) return;
  interval_.length = length;
  follow_temperature(interval_);
  note_peaks();

  // The peaks are those between faults, and the meter runs at the mean over them.
  const Watts spared = interval_.cap > Watts{} ? jobs_.draw_spared(interval_.cap) : Watts{};
  if (spared > Watts{} && !transient_) {
    const auto mean = built_.it_power(jobs_.busy_gpus(), jobs_.busy_draw(interval_.cap) - spared);
    interval_.plant = power::run_plant(facility_.cooling, campaign_.capacity, mean, interval_.outdoors);
  }
  record(interval_);
}

}  // namespace racktwin::sim
