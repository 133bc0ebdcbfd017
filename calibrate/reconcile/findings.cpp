#include "calibrate/reconcile/findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "core/arithmetic.hpp"
#include "core/spoken.hpp"
#include "core/statistics.hpp"

namespace racktwin::calibrate {
namespace {

constexpr int most_slots = 96;
constexpr int least_slots = 4;  // For which a difference must last.
constexpr double least_difference = 0.08;
constexpr double least_drift = 0.1;
constexpr std::size_t least_peers = 3;

/// A channel's mean in each slot of time; NaN where it has none.
using Slots = std::vector<double>;
using SlotsByPart = std::map<std::pair<std::string, std::string>, Slots>;

double known_median(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  return values.empty() ? NAN : core::quantile(std::move(values), 0.5);
}

struct Spell {
  int first = 0;
  double ratio = 1;  // Its median.
};

/// The stretch in which the odd slots most outnumber twice the others, if they are enough. NaN counts as neither.
std::optional<Spell> lasting(const Slots& ratios, const std::function<bool(double)>& is_odd) {
  int best = 0, score = 0, start = 0;
  std::pair<int, int> stretch;
  for (int slot = 0; slot < core::count_of(ratios); ++slot) {
    if (std::isnan(ratios[slot])) continue;
    if (score == 0) start = slot;
    score = std::max(0, score + (is_odd(ratios[slot]) ? 1 : -2));
    if (score > best) std::tie(best, stretch) = std::pair{score, std::pair{start, slot + 1}};
  }
  if (best < least_slots) return std::nullopt;
  return Spell{stretch.first, known_median({ratios.begin() + stretch.first, ratios.begin() + stretch.second})};
}

/// Each over the median of all in its slot, where that is at least `least` and most of them agree.
SlotsByPart over_peers(SlotsByPart all, double least) {
  if (all.size() < least_peers) return {};
  for (std::size_t slot = 0; slot < all.begin()->second.size(); ++slot) {
    std::vector<double> values;
    for (const auto& [part, slots] : all) values.push_back(slots[slot]);
    const double usual = known_median(values);
    for (double& value : values) value = std::abs(value / usual - 1);
    const bool agree = usual > least && known_median(values) < least_difference / 2.5;
    for (auto& [part, slots] : all) slots[slot] = agree ? slots[slot] / usual : NAN;
  }
  return all;
}

SlotsByPart by_host(const SlotsByPart& parts) {
  std::map<std::string, std::vector<const Slots*>> hosts;
  for (const auto& [part, slots] : parts) hosts[part.first].push_back(&slots);
  SlotsByPart medians;
  for (const auto& [host, own] : hosts) {
    for (std::size_t slot = 0; slot < own.front()->size(); ++slot) {
      std::vector<double> values;
      for (const Slots* slots : own) values.push_back((*slots)[slot]);
      medians[{host, ""}].push_back(known_median(values));
    }
  }
  return medians;
}

class FaultFinder {
 public:
  FaultFinder(const sim::Scenario& scenario, const Telemetry& telemetry) : scenario_(scenario), telemetry_(telemetry) {
    Seconds last(-HUGE_VAL);
    for (const auto& [key, channel] : telemetry.channels) {
      if (key.gauge >= Gauge::step_time) continue;
      first_ = std::min(first_, time_in_run(scenario, channel.readings().front().time));
      last = std::max(last, time_in_run(scenario, channel.readings().back().time));
      slots_ = std::clamp(core::count_of(channel.readings()) / 2, slots_, most_slots);
    }
    slot_ = std::max(Seconds(1e-3), (last - first_) / slots_ * (1 + 1e-9));
  }

  std::vector<Finding> find() && {
    find_caps();
    find_slow_clocks();
    // Nodes that run different jobs rightly draw differently.
    if (scenario_.jobs.size() <= 1 && !scenario_.scheduler.log && !scenario_.scheduler.arrivals) find_odd_draws();
    find_dead_links();
    return std::move(found_);
  }

 private:
  [[nodiscard]] SlotsByPart slots_of(Gauge gauge) const {
    SlotsByPart all;
    for (const auto& [key, channel] : telemetry_.channels) {
      if (key.gauge != gauge) continue;
      Slots& means = all[{key.host, key.part}] = Slots(slots_);
      Slots counts(slots_);
      for (const auto& [time, value, samples] : channel.readings()) {
        const auto slot =
            static_cast<std::size_t>(std::clamp((time_in_run(scenario_, time) - first_) / slot_, 0.0, slots_ - 1.0));
        means[slot] += 1.0 * value * samples;
        counts[slot] += samples;
      }
      for (int slot = 0; slot < slots_; ++slot) means[slot] = counts[slot] > 0 ? means[slot] / counts[slot] : NAN;
    }
    return all;
  }

  void add(const char* kind, const std::string& host, const std::string& part, const Spell& spell,
           const std::string& what) {
    if (named_.contains({host, ""}) || !named_.emplace(host, part).second) return;
    const std::string where = part.empty() ? host : host + " " + part;
    found_.push_back({kind, where, first_ + spell.first * slot_, where + " " + what});
  }

  void find_caps() {
    const Watts cap = scenario_.power_cap();
    const SlotsByPart limits = slots_of(Gauge::power_limit);
    std::map<std::string, int> gpus, capped;
    const auto spell_of = [&](const Slots& slots) {
      return lasting(slots, [&](double watts) { return Watts(watts) < 0.97 * cap; });
    };
    for (const auto& [part, slots] : limits) {
      ++gpus[part.first];
      capped[part.first] += spell_of(slots) ? 1 : 0;
    }
    for (const auto& [part, slots] : limits) {
      const bool is_whole_node = capped[part.first] == gpus[part.first] && gpus[part.first] > 1;
      if (const auto spell = spell_of(slots))
        add("capped-gpu", part.first, is_whole_node ? "" : "GPU " + part.second, *spell,
            fmt::format("is capped at {:.0f} W, where the twin has {:.0f} W", spell->ratio, cap.value()));
    }
  }

  /// An idle GPU lowers its clock by far more.
  void find_slow_clocks() {
    for (const auto& [part, ratios] : over_peers(by_host(slots_of(Gauge::clock)), 0)) {
      if (const auto spell = lasting(ratios, [](double ratio) { return ratio < 1 - least_difference && ratio > 0.35; }))
        add("slow-node", part.first, "", *spell,
            fmt::format("is slow: its GPUs' clock is {} of the other nodes'", core::percent(spell->ratio)));
    }
  }

  /// A slow node draws less if its clocks are low, and more if the others wait for it. One that draws as if idle has no
  /// job.
  void find_odd_draws() {
    const topology::GpuPower& gpu = scenario_.cluster.node.gpu.power;
    const double least_busy = (gpu.idle + 0.15 * (gpu.limit - gpu.idle)).value();
    SlotsByPart draws = slots_of(Gauge::gpu_power);
    for (auto& [part, slots] : draws)
      std::ranges::replace_if(
          slots, [&](double watts) { return watts < least_busy; }, NAN);

    for (const SlotsByPart& nodes : {by_host(draws), slots_of(Gauge::node_power), slots_of(Gauge::power)}) {
      for (const auto& [part, ratios] : over_peers(nodes, least_busy)) {
        if (const auto spell =
                lasting(ratios, [](double ratio) { return std::abs(ratio - 1) > least_difference && ratio > 0.45; }))
          add("slow-node", part.first, "", *spell,
              fmt::format("is likely slow: it draws {} of what the other nodes do", core::percent(spell->ratio)));
      }
    }
    for (const auto& [part, ratios] : over_peers(draws, least_busy)) {
      if (const auto spell = lasting(ratios, [](double ratio) { return ratio < 1 - 1.5 * least_difference; }))
        add("capped-gpu", part.first, "GPU " + part.second, *spell,
            fmt::format("is likely capped: it draws {} of what the other GPUs do", core::percent(spell->ratio)));
    }
  }

  /// A port counts where its host's others send, and its namesakes on other hosts have sent.
  void find_dead_links() {
    constexpr double least_traffic = 1e6;
    const SlotsByPart ports = slots_of(Gauge::link_traffic);
    const SlotsByPart hosts = by_host(ports);
    std::map<std::string, double> busiest;
    for (const auto& [part, slots] : ports) busiest[part.second] = std::max(busiest[part.second], known_median(slots));

    for (auto [part, shares] : ports) {
      const Slots& usual = hosts.at({part.first, ""});
      for (int slot = 0; slot < slots_; ++slot)
        shares[slot] =
            usual[slot] > least_traffic && busiest[part.second] > usual[slot] / 4 ? shares[slot] / usual[slot] : NAN;
      if (const auto spell = lasting(shares, [](double share) { return share < 0.02; }))
        found_.push_back({"dead-link", part.first + " " + part.second, first_ + spell->first * slot_,
                          fmt::format("{} {} sends nothing while the node's other ports do", part.first, part.second)});
    }
  }

  const sim::Scenario& scenario_;
  const Telemetry& telemetry_;
  Seconds first_{HUGE_VAL};
  Seconds slot_;
  int slots_ = 1;
  std::set<std::pair<std::string, std::string>> named_;
  std::vector<Finding> found_;
};

/// A gap that was there from the start is the twin's error, and no event.
std::optional<Finding> drift_in(const PairedMeasure& measure) {
  constexpr std::size_t parts = 24;
  const std::size_t count = measure.points.size();
  if (count < parts || measure.gauge > Gauge::step_time || measure.name == "wait") return std::nullopt;
  Slots ratios;
  for (std::size_t part = 0; part < parts; ++part) {
    std::vector<double> own;
    for (std::size_t index = part * count / parts; index < (part + 1) * count / parts; ++index)
      own.push_back(measure.points[index].measured / measure.points[index].simulated);
    ratios.push_back(known_median(own));
  }

  const double began = known_median({ratios.begin(), ratios.begin() + least_slots});
  const auto is_odd = [&](double ratio) { return std::abs(ratio / began - 1) > least_drift; };
  const auto spell = lasting(ratios, is_odd);
  if (!spell || !is_odd(ratios.back())) return std::nullopt;
  const PairedPoint& first = measure.points[spell->first * count / parts];
  const bool is_of_steps = measure.gauge == Gauge::step_time;
  return Finding{
      "drift", measure.name, Seconds(is_of_steps ? first.at * first.simulated * began : first.at),
      fmt::format("the measured {} has moved by {:+.0f}% against the twin{}", measure.name,
                  100 * (spell->ratio / began - 1), is_of_steps ? fmt::format(", from step {:.0f}", first.at) : "")};
}

}  // namespace

std::vector<Finding> find_faults(const sim::Scenario& scenario, const Telemetry& telemetry,
                                 const std::vector<PairedMeasure>& measures) {
  std::vector<Finding> found = FaultFinder(scenario, telemetry).find();
  for (const PairedMeasure& measure : measures) {
    if (auto drift = drift_in(measure)) found.push_back(std::move(*drift));
  }
  return found;
}

}  // namespace racktwin::calibrate
