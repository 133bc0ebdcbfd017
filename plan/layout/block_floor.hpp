#pragma once

#include <algorithm>
#include <vector>

#include "sim/step/prices.hpp"

namespace racktwin::plan {

/// A block's time with its exchanges alone on their links.
class BlockFloor {
 public:
  BlockFloor(const sim::PricedBlock& block, Seconds issue_time, double overlap_slowdown);

  [[nodiscard]] Seconds kernels() const { return kernels_; }

  /// With its kernels stretched by `pace`, and a data-parallel collective under way for the first `beside` of it.
  [[nodiscard]] Seconds at(double pace, Seconds beside = {}) const {
    const Seconds device = pace * kernels_ + rest_ + overlap_slowdown_ * std::clamp(beside, Seconds{}, kernels_);
    return issue_time_ > Seconds{} ? device + sim::host_wait(device, issue_time_) : device;
  }

  /// No more than `at(pace)`, and quicker to work out.
  [[nodiscard]] Seconds about(double pace) const { return std::max(unslowed_, pace * kernels_ + rest_); }

  /// The least by which each second of a collective beside it makes it longer.
  [[nodiscard]] double least_slowdown(double pace) const;

 private:
  Seconds kernels_;
  Seconds rest_;
  Seconds issue_time_;
  double overlap_slowdown_;
  Seconds unslowed_;
};

/// A compute stream's blocks, as the time in which its collectives can run.
class CollectiveRoom {
 public:
  void add(const BlockFloor& block, double runs, double pace);
  void add_idle(Seconds time) { stretches_.push_back({0, time}); }

  /// The least that so much time in collectives adds to the stream's. It first fills the stretches where it costs
  /// least, and the stream waits for all that is left.
  [[nodiscard]] Seconds least_delay(Seconds collectives) &&;

 private:
  struct Stretch {
    double slowdown = 0;
    Seconds length;
  };

  std::vector<Stretch> stretches_;
};

}  // namespace racktwin::plan
