#include "sim/step/pace.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <cmath>
#include <set>

#include "core/arithmetic.hpp"
#include "core/random.hpp"

namespace racktwin::sim {
namespace {

double exponential_quantile(double probability) { return -std::log1p(-probability); }

}  // namespace

/// The GPUs take the distribution's quantiles, and the seed only deals them out. The slowest of n is then always as
/// slow as expected, and two designs differ by their design and not by their luck.
std::vector<double> deal_slowdowns(const topology::Gpu& gpu, int ranks, std::uint64_t seed) {
  std::vector<double> slowdowns;
  slowdowns.reserve(ranks);
  for (const int place : core::shuffled(core::sequence(ranks), seed))
    slowdowns.push_back(gpu.slow_spread * exponential_quantile((place + 0.5) / ranks));
  return slowdowns;
}

Pace::Pace(const StepSetup& setup, const Prices& prices)
    : lockstep_of_(setup.graph.ranks, -1), jitter_(setup.software.jitter), seed_(setup.seed) {
  const int ranks = setup.graph.ranks;
  std::set<int> binding;
  for (int program = 0; program < core::count_of(setup.graph.programs); ++program) {
    for (const auto& [work, block] : prices.blocks_of(program))
      binding.insert(block.communicators.begin(), block.communicators.end());
  }
  boost::disjoint_sets_with_storage<> sets(ranks);
  for (const int communicator : binding) {
    for (const auto& group : setup.graph.communicators[communicator].groups) {
      for (const int rank : group) sets.union_set(group.front(), rank);
    }
  }
  const auto slowdowns = deal_slowdowns(setup.gpu, ranks, seed_);
  for (int rank = 0; rank < ranks; ++rank) {
    int& of_root = lockstep_of_[sets.find_set(rank)];
    if (of_root < 0) {
      of_root = core::count_of(locksteps_);
      locksteps_.push_back({.first = rank});
    }
    Lockstep& lockstep = locksteps_[lockstep_of_[rank] = of_root];
    ++lockstep.size;
    lockstep.slowdown = std::max(lockstep.slowdown, slowdowns[rank]);
  }
}

double Lockstep::factor(int operation, double jitter, std::uint64_t seed) const {
  if (jitter == 0 || size == 0) return 1 + slowdown;
  // The largest of `size` uniform draws is one of them to the power of 1 / size.
  const double unlucky = -std::expm1(std::log(core::uniform(seed, first, operation)) / size);
  return 1 + slowdown - jitter * std::log(std::max(unlucky, 1e-12));
}

int Pace::slowest_of(const std::vector<int>& ranks) const {
  return *std::ranges::max_element(ranks, {}, [&](int rank) { return locksteps_[lockstep_of_[rank]].slowdown; });
}

}  // namespace racktwin::sim
