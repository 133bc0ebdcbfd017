#include "sim/kinds/serving/standing_load.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/arithmetic.hpp"

namespace racktwin::sim {
namespace {

constexpr Seconds metering_interval = hour / 4;

/// The even ranks rise through the first half of the sample, and the odd ones fall through the second.
int window_of_rank(int rank) { return rank % 2 == 0 ? rank / 2 : StandingLoad::windows - 1 - rank / 2; }

}  // namespace

Seconds length_of_load(const workloads::Arrivals& arrivals) {
  const Seconds by_count(arrivals.count ? static_cast<double>(*arrivals.count) / arrivals.rate->value() : HUGE_VAL);
  return std::min(by_count, arrivals.duration.value_or(by_count));
}

int metered_parts(Seconds length) {
  return static_cast<int>(std::clamp(length / metering_interval, 1.0, year / metering_interval));
}

StandingLoad::StandingLoad(const workloads::Arrivals& arrivals, Seconds length, Frequency most)
    : arrivals_(arrivals), length_(length), arriving_(length_of_load(arrivals)), windows_(windows) {
  const double count = static_cast<double>(arrivals.count.value_or(0));
  if (arrivals.count && arrivals.daily) {
    // A day's swing can bring the count sooner or later than the mean rate would.
    arriving_ = std::min(Seconds(count / arrivals.rate->value()) + day, arrivals.duration.value_or(Seconds(HUGE_VAL)));
    arriving_ = arrival_of(count);
  }

  const std::vector<Level> while_arriving = flow(arriving_, most);
  double served = 0;
  for (const Level& part : while_arriving) served += part.rate * arriving_ / core::count_of(while_arriving);
  serving_ = arriving_ + Seconds(std::max(0.0, requests() - served) / most.value());
  parts_ = flow(serving_, most);

  std::vector<Level> rising = parts_;
  std::sort(rising.begin(), rising.end());
  for (int rank = 0; rank < windows; ++rank) {
    const Level& level = rising[(2 * rank + 1) * rising.size() / (2 * windows)];
    windows_[window_of_rank(rank)] = level;
    mean_rate_ += level.rate / windows;
  }
}

/// The integral of the rate.
double StandingLoad::arrived_by(Seconds time) const {
  const workloads::DailyCycle daily = arrivals_.daily.value_or(workloads::DailyCycle{0});
  const auto sine = [&](Seconds at) { return std::sin(2 * std::numbers::pi * ((at - daily.peak) / day)); };
  const Seconds until = std::min(time, arriving_);
  return *arrivals_.rate * (until + daily.swing * (sine(until) - sine({})) * day / (2 * std::numbers::pi));
}

Seconds StandingLoad::arrival_of(double request) const {
  Seconds before;
  Seconds after = arriving_;
  for (int halving = 0; halving < 50; ++halving) {
    const Seconds middle = (before + after) / 2;
    (arrived_by(middle) < request ? before : after) = middle;
  }
  return after;
}

std::vector<StandingLoad::Level> StandingLoad::flow(Seconds until, Frequency most) const {
  const int metered = metered_parts(arriving_);
  const int count = metered * core::divide_up(8 * windows, metered);
  const Seconds each = until / count;

  std::vector<Level> levels(count);
  double served = 0;
  for (int part = 0; part < count; ++part) {
    const double waiting = arrived_by((part + 1) * each) - served;
    const double taken = std::min(waiting, most * each);
    const Seconds wait = taken < waiting ? (part + 0.5) * each - arrival_of(served + taken / 2) : Seconds{};
    levels[part] = {Frequency(taken / each.value()), std::max(Seconds{}, wait)};
    served += taken;
  }
  return levels;
}

workloads::Arrivals StandingLoad::sample() const {
  workloads::Arrivals steady = arrivals_;
  steady.rate = mean_rate_;
  steady.duration = length_;
  steady.count.reset();
  steady.daily.reset();
  return steady;
}

void StandingLoad::shape(workloads::RequestLog& log) const {
  const Seconds each = length_ / windows;
  int window = 0;
  Seconds steady_start;
  const auto steady_length = [&] { return each * (windows_[window].rate / mean_rate_); };

  for (workloads::Request& request : log.requests) {
    for (; window + 1 < windows && request.arrival >= steady_start + steady_length(); ++window)
      steady_start += steady_length();
    request.arrival = each * (window + std::min(1.0, (request.arrival - steady_start) / steady_length()));
  }
}

Seconds StandingLoad::wait_at(Seconds time) const {
  return windows_[std::min(windows - 1, static_cast<int>(windows * (time / length_)))].wait;
}

std::vector<double> StandingLoad::over_time(const std::vector<double>& by_window) const {
  std::vector<int> rising = core::sequence(core::count_of(parts_));
  std::ranges::stable_sort(rising, [&](int left, int right) { return parts_[left] < parts_[right]; });

  // Windows of one rate differ only by chance, so they count as one.
  const auto mean_at = [&](int window) {
    double sum = 0;
    int count = 0;
    for (int other = 0; other < windows; ++other) {
      if (std::abs(windows_[other].rate / mean_rate_ - windows_[window].rate / mean_rate_) > 0.02) continue;
      sum += by_window[other];
      ++count;
    }
    return sum / count;
  };
  std::vector<double> by_rank(windows);
  for (int rank = 0; rank < windows; ++rank) by_rank[rank] = mean_at(window_of_rank(rank));

  std::vector<double> metered(metered_parts(arriving_));
  for (std::size_t rank = 0; rank < rising.size(); ++rank)
    metered[rising[rank] * metered.size() / parts_.size()] += by_rank[rank * windows / rising.size()];
  const double mean = std::reduce(metered.begin(), metered.end()) / core::count_of(metered);
  for (double& level : metered) level /= mean;
  return metered;
}

}  // namespace racktwin::sim
