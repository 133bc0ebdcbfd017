#include "calibrate/reconcile/measures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/arithmetic.hpp"
#include "core/spoken.hpp"
#include "power/it_power.hpp"
#include "sim/campaign/campaign.hpp"
#include "sim/campaign/history.hpp"
#include "sim/kinds/serving/served.hpp"

namespace racktwin::calibrate {
namespace {

using ChannelsOfGauge = std::vector<const Channel*>;

/// Jobs start when the log says that they did, so that an error in the waits is none in the power.
sim::Scenario as_recorded(sim::Scenario scenario) {
  auto log = std::make_shared<workloads::JobLog>(*scenario.scheduler.log);
  for (workloads::LoggedJob& job : log->jobs) job.submit += job.recorded_wait.value_or(Seconds{});
  std::ranges::stable_sort(log->jobs, {}, &workloads::LoggedJob::submit);
  scenario.scheduler.log = std::move(log);
  return scenario;
}

/// The twin's readings of the main pool over time.
class SimulatedGauges {
 public:
  SimulatedGauges(const sim::Scenario& scenario, const sim::Campaign& campaign)
      : cluster_(scenario.cluster),
        start_(scenario.start_time()),
        intervals_(campaign.intervals),
        idle_(power::node_power(cluster_.node, {1.0 * cluster_.nodes}, 1 - scenario.facility.cooling.liquid_share)) {}

  [[nodiscard]] PairedPoint at(Gauge gauge, const sim::Interval& interval) const {
    const power::Breakdown<Watts>& power = interval.plant.power;
    const double busy = interval.busy_gpus / cluster_.gpus();
    const auto of_nodes = [&](Watts whole, double times) {
      return PairedPoint{.simulated = whole.value(),
                         .when_idle = times * idle_.nodes().value(),
                         .for_load = times * (power.nodes() - idle_.nodes()).value()};
    };
    const double of_a_gpu = power[power::Use::gpus].value() / cluster_.gpus();
    const double idle_gpu = idle_[power::Use::gpus].value() / cluster_.gpus();

    switch (gauge) {
      case Gauge::site_power:
        return of_nodes(power.total(), power.total() / power.it());
      case Gauge::it_power:
        return of_nodes(power.it(), 1);
      case Gauge::nodes_power:
        return of_nodes(power.nodes(), 1);
      case Gauge::node_power:
        return of_nodes(power.nodes() / cluster_.nodes, 1.0 / cluster_.nodes);
      case Gauge::gpu_power:
        return {.simulated = of_a_gpu, .when_idle = idle_gpu, .for_load = of_a_gpu - idle_gpu};
      case Gauge::pue:
        return {.simulated = power.total() / power.it()};
      default:
        return {.simulated =
                    std::lerp(in_celsius(interval.plant.gpu_supply), in_celsius(interval.gpu_temperature), busy)};
    }
  }

  /// The mean from one time in the run to another. Nothing if their middle is outside it.
  [[nodiscard]] std::optional<PairedPoint> over(Gauge gauge, Seconds from, Seconds to) const {
    const Seconds middle = (from + to) / 2;
    if (intervals_.empty() || middle < Seconds{} ||
        start_ + middle > intervals_.back().start + intervals_.back().length)
      return std::nullopt;
    auto interval = std::ranges::upper_bound(intervals_, start_ + from, {}, &sim::Interval::start);
    if (interval != intervals_.begin()) --interval;

    PairedPoint mean{middle.value()};
    double weights = 0;
    do {
      const Seconds shared =
          std::min(interval->start + interval->length, start_ + to) - std::max(interval->start, start_ + from);
      const double weight = std::max(shared.value(), 1e-9);
      const PairedPoint point = at(gauge, *interval);
      weights += weight;
      for (const auto figure : {&PairedPoint::simulated, &PairedPoint::when_idle, &PairedPoint::for_load})
        mean.*figure += weight / weights * (point.*figure - mean.*figure);
    } while (++interval != intervals_.end() && interval->start < start_ + to);
    return mean;
  }

  [[nodiscard]] Gauge nearest_to(const Channel& channel) const {
    double sum = 0;
    for (const Reading& reading : channel.readings()) sum += reading.value;
    const double mean = sum / core::count_of(channel.readings());
    const sim::Interval& usual = intervals_[intervals_.size() / 2];
    return std::ranges::min(std::array{Gauge::nodes_power, Gauge::node_power, Gauge::gpu_power}, {}, [&](Gauge gauge) {
      return std::abs(std::log((mean + 1) / (at(gauge, usual).simulated + 1)));
    });
  }

 private:
  const topology::Cluster& cluster_;
  core::Instant start_;
  const std::vector<sim::Interval>& intervals_;
  power::Breakdown<Watts> idle_;
};

/// Several channels count with their mean in each stretch of time.
PairedMeasure pair_gauge(Gauge gauge, const ChannelsOfGauge& channels, const sim::Scenario& scenario,
                         const SimulatedGauges& twin, core::Names& warnings) {
  Seconds stretch;
  for (const Channel* channel : channels) stretch = std::max(stretch, channel->stretch());
  const std::vector<Reading>& first = channels.front()->readings();
  const Seconds spacing = (first.back().time - first.front().time) / std::max(1, core::count_of(first) - 1);
  const Seconds grain = std::max({stretch, channels.size() > 1 ? spacing : Seconds{}, Seconds(1e-3)});
  const Seconds origin = stretch > Seconds{} ? Seconds{} : first.front().time - grain / 2;

  struct Sum {
    Seconds times;
    double values = 0;
    double samples = 0;
  };
  std::map<double, Sum> sums;
  for (const Channel* channel : channels) {
    for (const auto& [time, value, samples] : channel->readings()) {
      Sum& sum = sums[std::floor((time - origin) / grain)];
      sum = {sum.times + samples * time_in_run(scenario, time), sum.values + 1.0 * samples * value,
             sum.samples + samples};
    }
  }

  PairedMeasure measure{core::name_of(gauge), gauge,
                        gauge == Gauge::pue           ? ""
                        : gauge == Gauge::temperature ? "°C"
                                                      : "W"};
  for (const auto& [number, sum] : sums) {
    const Seconds time = sum.times / sum.samples;
    auto point = twin.over(gauge, time - stretch / 2, time + stretch / 2);
    if (!point || sum.values == 0) continue;
    point->measured = sum.values / sum.samples;
    measure.points.push_back(*point);
  }
  if (const auto outside = std::ssize(sums) - std::ssize(measure.points); outside > std::ssize(sums) / 100)
    warnings.push_back(
        fmt::format("{} of {} readings of {} are zero or outside the simulated run, and are left out; check `start` "
                    "and the jobs' lengths",
                    core::grouped(outside), core::grouped(std::ssize(sums)), measure.name));
  return measure;
}

/// Of the first job that is of the kind.
const sim::StepOutcome* first_step(const sim::Campaign& campaign, bool serves) {
  for (const sim::JobRecord& record : campaign.jobs) {
    if (record.step && (std::any_cast<sim::Served>(&record.step->detail) != nullptr) == serves)
      return record.step.get();
  }
  return nullptr;
}

/// Requests are paired one by one where they were replayed, and otherwise each is set beside the mean.
PairedMeasure pair_times(Gauge gauge, const Channel& channel, const sim::Campaign& campaign, core::Names& warnings) {
  PairedMeasure measure{core::name_of(gauge), gauge, "s"};
  const sim::StepOutcome* step = first_step(campaign, gauge != Gauge::step_time);
  if (step == nullptr) {
    warnings.push_back(fmt::format("no job of the scenario has a {}; add the one that was measured", measure.name));
    return measure;
  }

  std::vector<double> each;
  Seconds mean = step->time;
  if (const auto* served = std::any_cast<sim::Served>(&step->detail)) {
    each = gauge == Gauge::latency ? served->latency_times : served->first_token_times;
    mean = (gauge == Gauge::latency ? served->latency : served->first_token).mean;
  }
  const std::vector<Reading>& readings = channel.readings();
  const Seconds origin = is_date(readings.front().time) ? readings.front().time : Seconds{};
  for (std::size_t index = 0; index < readings.size(); ++index) {
    if (readings[index].value > 0)
      measure.points.push_back({(readings[index].time - origin).value(), readings[index].value,
                                each.size() == readings.size() ? each[index] : mean.value()});
  }
  return measure;
}

PairedMeasure pair_waits(const sim::Roster& roster) {
  PairedMeasure measure{.name = "wait", .unit = "s", .least_divisor = 60};
  for (int job = roster.declared; job < core::count_of(roster.entries); ++job) {
    const sim::Entry& entry = roster.entries[job];
    if (const auto recorded = roster.logged(job).recorded_wait)
      measure.points.push_back({entry.submit.value(), recorded->value(), (entry.start - entry.submit).value()});
  }
  return measure;
}

}  // namespace

double PairedMeasure::error(std::size_t first) const {
  double sum = 0;
  for (std::size_t index = first; index < points.size(); ++index)
    sum += std::abs(points[index].simulated - points[index].measured) / std::max(points[index].measured, least_divisor);
  return first < points.size() ? sum / static_cast<double>(points.size() - first) : 0;
}

Seconds time_in_run(const sim::Scenario& scenario, Seconds time) {
  return is_date(time) ? time - scenario.start_time() : time;
}

std::vector<PairedMeasure> pair_measures(const sim::Scenario& scenario, const Telemetry& telemetry,
                                         std::optional<Gauge> meter, core::Names& warnings) {
  sim::Campaign campaign = sim::run_campaign(scenario, true);
  const PairedMeasure waits = pair_waits(campaign.history->roster);
  if (!waits.points.empty() && !telemetry.channels.empty()) campaign = sim::run_campaign(as_recorded(scenario), true);
  const SimulatedGauges twin(scenario, campaign);

  std::map<Gauge, ChannelsOfGauge> by_gauge;
  for (const auto& [key, channel] : telemetry.channels) {
    if (key.gauge == Gauge::power && !meter) {
      meter = twin.nearest_to(channel);
      warnings.push_back(
          fmt::format("a meter does not say what it measures, and is taken for {}; give --meter if it is not",
                      core::name_of(*meter)));
    }
    by_gauge[key.gauge == Gauge::power ? *meter : key.gauge].push_back(&channel);
  }

  std::vector<PairedMeasure> measures;
  for (const auto& [gauge, channels] : by_gauge) {
    if (gauge >= Gauge::step_time) measures.push_back(pair_times(gauge, *channels.front(), campaign, warnings));
    if (gauge <= Gauge::gpu_power || gauge == Gauge::temperature || gauge == Gauge::pue)
      measures.push_back(pair_gauge(gauge, channels, scenario, twin, warnings));
  }
  measures.push_back(waits);
  std::erase_if(measures, [](const PairedMeasure& measure) { return measure.points.empty(); });
  if (!measures.empty() && measures.front().unit == "W") measures.front().name = "power";
  return measures;
}

}  // namespace racktwin::calibrate
