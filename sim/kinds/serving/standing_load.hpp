#pragma once

#include <vector>

#include "workloads/serving/arrivals.hpp"

namespace racktwin::sim {

/// Of requests that come at a rate: for how long they do, on average.
[[nodiscard]] Seconds length_of_load(const workloads::Arrivals& arrivals);

/// A long load, and the short one that stands for it.
///
/// A fluid queue gives the rate at which the fleet serves in each part of the whole time, and the wait of an overload.
/// The sample is equal windows at the quantiles of that rate, rising and then falling, so that each warms the next.
class StandingLoad {
 public:
  /// The sample lasts `length`, and the fleet serves at `most`.
  StandingLoad(const workloads::Arrivals& arrivals, Seconds length, Frequency most);

  /// Steady arrivals at the mean rate, which `shape` then spreads over the windows.
  [[nodiscard]] workloads::Arrivals sample() const;
  void shape(workloads::RequestLog& log) const;
  /// What an overload adds to the latency of a request that comes at this time of the sample.
  [[nodiscard]] Seconds wait_at(Seconds time) const;

  [[nodiscard]] double requests() const { return arrived_by(arriving_); }
  [[nodiscard]] Seconds arriving() const { return arriving_; }
  /// Until the queue of an overload is served too.
  [[nodiscard]] Seconds serving() const { return serving_; }
  [[nodiscard]] Seconds sample_length() const { return length_; }
  /// From a figure of each window, that of each part of the whole time. Both are relative to their mean.
  [[nodiscard]] std::vector<double> over_time(const std::vector<double>& by_window) const;

  static constexpr int windows = 48;

 private:
  struct Level {
    Frequency rate;
    Seconds wait;
    auto operator<=>(const Level&) const = default;
  };

  [[nodiscard]] double arrived_by(Seconds time) const;
  [[nodiscard]] Seconds arrival_of(double request) const;
  [[nodiscard]] std::vector<Level> flow(Seconds until, Frequency most) const;

  const workloads::Arrivals& arrivals_;
  Seconds length_;
  Seconds arriving_;
  Seconds serving_;
  std::vector<Level> parts_;
  std::vector<Level> windows_;  // In the order in which they are run.
  Frequency mean_rate_;         // Over those.
};

/// The facility sees the mean load over about the time for which a utility meters demand. This is the number of such
/// parts of a load of this length.
[[nodiscard]] int metered_parts(Seconds length);

}  // namespace racktwin::sim
