#pragma once

#include <cstdint>
#include <vector>

#include "sim/step/prices.hpp"

namespace racktwin::sim {

/// By rank, the share by which each GPU's kernels are slower than the catalog's.
[[nodiscard]] std::vector<double> deal_slowdowns(const topology::Gpu& gpu, int ranks, std::uint64_t seed);

/// Ranks that meet inside every layer, and so move at the pace of the slowest of them.
struct Lockstep {
  int first = 0;
  int size = 0;  // 0 for no jitter.
  double slowdown = 0;

  /// What their kernels are stretched by in one operation; at least 1.
  [[nodiscard]] double factor(int operation, double jitter, std::uint64_t seed) const;
};

/// Stragglers and jitter.
class Pace {
 public:
  Pace(const StepSetup& setup, const Prices& prices);

  [[nodiscard]] const Lockstep& lockstep_of(int rank) const { return locksteps_[lockstep_of_[rank]]; }
  [[nodiscard]] double factor(int rank, int operation) const {
    return lockstep_of(rank).factor(operation, jitter_, seed_);
  }
  [[nodiscard]] int slowest_of(const std::vector<int>& ranks) const;

 private:
  std::vector<int> lockstep_of_;  // By rank.
  std::vector<Lockstep> locksteps_;
  double jitter_;
  std::uint64_t seed_;
};

}  // namespace racktwin::sim
