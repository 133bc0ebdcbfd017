#include "sim/campaign/campaign.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/spoken.hpp"
#include "power/it_power.hpp"
#include "power/thermal.hpp"

namespace racktwin::sim {
namespace {

using power::PlantState;
using power::Use;

constexpr Seconds longest_run = 100 * year;
constexpr Seconds transient_step{10};
constexpr Kelvin settled{0.1};
constexpr int cap_levels = 64;

/// The campaign has a clock of its own: it asks for steps as it goes, and SimGrid cannot run inside its own events.
class Runner {
 public:
  Runner(const Scenario& scenario, bool keep_details, StepCache& steps)
      : scenario_(scenario),
        facility_(scenario.facility),
        node_(scenario.cluster.node),
        keep_details_(keep_details),
        start_(scenario.start_time()),
        least_duration_(scenario.duration.value_or(scenario.jobs.empty() ? day : Seconds{})),
        queue_(scenario, keep_details, steps),
        campaign_{.bill = topology::bill_of_materials(scenario.cluster), .lowest_cap = scenario.power_cap()} {
    const int gpus = scenario.cluster.gpus();
    const Watts most = std::max(
        scenario.power_cap(), power::draw_under(node_.gpu.power, node_.gpu.power.compute_share, scenario.power_cap()));
    campaign_.capacity = facility_.capacity.value_or(it_power(gpus, gpus * most).it());
    campaign_.idle =
        power::run_plant(facility_.cooling, campaign_.capacity, it_power(0, {}), facility_.weather.at(start_).air)
            .power.total();
  }

  Campaign run() && {
    while (!queue_.empty() || now_ < least_duration_ - Seconds(1e-6)) advance();
    campaign_.jobs = queue_.records();
    return std::move(campaign_);
  }

 private:
  [[nodiscard]] double air_share() const { return 1 - facility_.cooling.liquid_share; }

  [[nodiscard]] power::Breakdown<Watts> it_power(int busy_gpus, Watts draw) const {
    return power::it_power(node_, campaign_.bill, {1.0 * scenario_.cluster.nodes, 1.0 * busy_gpus, draw}, air_share());
  }

  PlantState plant_under(std::optional<Watts> cap, const power::Air& outdoors) {
    return power::run_plant(facility_.cooling, campaign_.capacity, it_power(queue_.busy_gpus(), queue_.busy_draw(cap)),
                            outdoors);
  }

  [[nodiscard]] bool within_site_limit(const PlantState& plant) const {
    return !facility_.power_limit || plant.power.total() <= *facility_.power_limit;
  }

  [[nodiscard]] power::Thermal thermal_under(const PlantState& plant) const {
    return transient_ ? *transient_ : power::Thermal(facility_.cooling, node_.gpu.power, plant.gpu_supply);
  }

  [[nodiscard]] bool cool_enough(Watts cap, const PlantState& plant) const {
    return power::draw_under(node_.gpu.power, node_.gpu.power.compute_share, cap) <=
           thermal_under(plant).sustainable_draw();
  }

  /// Caps come in levels, so that few steps need simulating.
  [[nodiscard]] Watts cap_at(int level) const {
    const Watts lowest =
        std::min(scenario_.power_cap(), power::draw_under(node_.gpu.power, node_.gpu.power.compute_share, {}));
    return level == cap_levels ? scenario_.power_cap() : lowest + (scenario_.power_cap() - lowest) * level / cap_levels;
  }

  /// The highest cap that the site's limit and the cooling allow. None if even the lowest overheats the GPUs.
  std::optional<Watts> choose_cap(const power::Air& outdoors, PlantState& plant) {
    const auto allowed = [&](int level) {
      plant = plant_under(cap_at(level), outdoors);
      return queue_.busy_gpus() == 0 || (within_site_limit(plant) && cool_enough(cap_at(level), plant));
    };
    if (allowed(cap_levels)) return cap_at(cap_levels);
    int low = 0;
    int high = cap_levels;
    while (high - low > 1) {
      const int middle = (low + high) / 2;
      (allowed(middle) ? low : high) = middle;
    }
    held_by_heat_ = !cool_enough(cap_at(high), plant_under(cap_at(high), outdoors));
    plant = plant_under(cap_at(low), outdoors);
    if (cool_enough(cap_at(low), plant)) return cap_at(low);
    plant = plant_under(std::nullopt, outdoors);
    return std::nullopt;
  }

  [[nodiscard]] bool in_outage() const {
    return std::ranges::any_of(facility_.cooling_outages, [&](const power::Outage& outage) {
      return now_ + Seconds(1e-6) >= outage.at && now_ + Seconds(1e-6) < outage.at + outage.duration;
    });
  }

  [[nodiscard]] Seconds time_to_next_edge() const {
    Seconds time = transient_ || in_outage() ? transient_step : Seconds(std::numeric_limits<double>::infinity());
    const auto consider = [&](Seconds edge) {
      time = edge > now_ + Seconds(1e-6) ? std::min(time, edge - now_) : time;
    };
    for (const auto& outage : facility_.cooling_outages) {
      consider(outage.at);
      consider(outage.at + outage.duration);
    }
    consider(least_duration_);
    return time;
  }

  /// Outside an outage and the recovery from it, temperatures follow the weather with no lag.
  void follow_temperature(Interval& interval) {
    const Watts draw =
        interval.busy_gpus > 0
            ? queue_.busy_draw(interval.cap > Watts{} ? std::optional(interval.cap) : std::nullopt) / interval.busy_gpus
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

  void measure_racks(Watts cap) {
    const int nodes = scenario_.cluster.nodes;
    std::vector<power::NodeLoad> racks(campaign_.bill.node_racks);
    queue_.each_busy_gpu(cap, [&](int gpu, Watts draw) {
      auto& rack = racks[scenario_.cluster.node_of(gpu) / scenario_.cluster.rack_nodes()];
      ++rack.busy_gpus;
      rack.busy_draw += draw;
    });
    campaign_.racks.clear();
    for (int first = 0; auto& rack : racks) {
      rack.nodes = std::min(scenario_.cluster.rack_nodes(), nodes - first);
      first += scenario_.cluster.rack_nodes();
      campaign_.racks.push_back(power::node_power(node_, rack, air_share()).total());
    }
  }

  void record(const Interval& interval) {
    if (interval.cap > Watts{} && interval.plant.power.it() > campaign_.ledger.it_peak) {
      measure_racks(interval.cap);
      campaign_.swing =
          queue_.swing(interval.cap) * ((1 + node_.host.fan_share * air_share()) / node_.host.supply_efficiency);
    }
    if (interval.cap == Watts{}) campaign_.shut_down += interval.length;
    if (interval.cap > Watts{} && interval.cap < scenario_.power_cap()) {
      (held_by_heat_ ? campaign_.held_by_heat : campaign_.held_by_site) += interval.length;
      campaign_.lowest_cap = std::min(campaign_.lowest_cap, interval.cap);
    }
    if (!within_site_limit(interval.plant)) campaign_.over_site_limit += interval.length;
    campaign_.ledger.add(interval);
    if (keep_details_) campaign_.intervals.push_back(interval);
  }

  void check_progress(std::optional<Watts> cap) {
    if (cap) last_progress_ = now_;
    if (now_ - last_progress_ > year) {
      throw core::InputError({{{},
                               "facility.cooling",
                               "it is too hot for the GPUs to run at any time of the year; add a chiller or lower the "
                               "supply temperature"}});
    }
    const Seconds remaining =
        queue_.busy_gpus() > 0 && cap == scenario_.power_cap() ? queue_.time_to_next_event(now_, cap) : Seconds{};
    if (now_ + remaining <= longest_run + day) return;
    throw core::InputError(
        {{{},
          "jobs",
          fmt::format("the run would take at least {}, past the limit of 100 years; add GPUs or train on fewer tokens",
                      core::spoken(now_ + remaining))}});
  }

  void advance() {
    queue_.admit(now_);
    const core::Instant clock = start_ + now_;
    const auto weather = facility_.weather.at(clock);
    const auto carbon = facility_.grid.carbon.series.at(clock);
    const auto price = facility_.grid.price.at(clock);
    Interval interval{.start = clock,
                      .busy_gpus = queue_.busy_gpus(),
                      .outdoors = weather.air,
                      .carbon = carbon.value * gram_per_kwh,
                      .price = price.value * dollar_per_mwh};
    const auto cap = choose_cap(weather.air, interval.plant);
    check_progress(cap);
    interval.cap = cap.value_or(Watts{});
    interval.length = std::min({queue_.time_to_next_event(now_, cap), time_to_next_edge(),
                                std::min({weather.until, carbon.until, price.until, end_of_month(clock)}) - clock});
    follow_temperature(interval);
    record(interval);
    queue_.advance(now_, interval.length, cap);
    now_ += interval.length;
  }

  const Scenario& scenario_;
  const power::Facility& facility_;
  const topology::Node& node_;
  bool keep_details_;
  core::Instant start_;
  Seconds least_duration_;
  Queue queue_;
  Campaign campaign_;
  Seconds now_;
  Seconds last_progress_;
  std::optional<power::Thermal> transient_;
  bool held_by_heat_ = false;
};

}  // namespace

Campaign run_campaign(const Scenario& scenario, bool keep_details) {
  StepCache steps;
  return run_campaign(scenario, keep_details, steps);
}

Campaign run_campaign(const Scenario& scenario, bool keep_details, StepCache& steps) {
  return Runner(scenario, keep_details, steps).run();
}

double utilization(const Scenario& scenario, const Campaign& campaign) {
  const Ledger& ledger = campaign.ledger;
  return ledger.duration > Seconds{} ? std::min(1.0, ledger.busy_gpu_time / (scenario.cluster.gpus() * ledger.duration))
                                     : 0;
}

}  // namespace racktwin::sim
