#pragma once

#include <algorithm>
#include <map>
#include <unordered_map>

#include "sim/step/step.hpp"

namespace racktwin::sim {

/// An exchange inside a block.
struct PricedExchange {
  Plan plan;
  workloads::Activity activity = workloads::Activity::other_comm;
  double overlap = 0;
  Seconds cover;  // The kernels that it can hide behind.

  [[nodiscard]] Seconds hidden(Seconds taken) const { return std::min(overlap * taken, cover); }
};

/// A block on one program's hardware.
struct PricedBlock {
  TimeSplit kernels;  // What a slow GPU stretches.
  TimeSplit local;    // Delays, and what shows of the exchanges that stay inside a domain.
  std::vector<PricedExchange> remote;
  std::vector<int> communicators;
};

/// The times of everything in a graph, worked out once, and the traffic that follows from it.
class Prices {
 public:
  explicit Prices(const StepSetup& setup);

  [[nodiscard]] const PricedBlock& block(int program, int work) const { return blocks_[program].at(work); }
  [[nodiscard]] const Plan& plan(int program, int work) const { return plans_[program].at(work); }

  /// Bytes of each pattern that each communicator moves in one run of the graph.
  [[nodiscard]] const std::map<std::pair<int, Pattern>, Bytes>& traffic() const { return traffic_; }
  [[nodiscard]] std::vector<LinkLoad> link_loads(Seconds duration) const;
  [[nodiscard]] const std::unordered_map<int, PricedBlock>& blocks_of(int program) const { return blocks_[program]; }

  /// In the order of the block's phases.
  [[nodiscard]] std::vector<PricedExchange> exchanges_of(const workloads::Block& block, int program) const;

  /// For work that is not in the graph, and has the fabric to itself: one run of a block by a program.
  [[nodiscard]] TimeSplit time_alone(const workloads::Block& block, int program = 0) const;
  /// Adds the traffic of so many such runs by each group.
  void count_alone(const workloads::Block& block, double runs, int program = 0);

 private:
  struct PhaseTime {
    Seconds whole;
    Seconds tensor_bound;
  };

  [[nodiscard]] std::vector<PhaseTime> time_kernels(const workloads::Block& block) const;
  [[nodiscard]] std::vector<PricedExchange> price_exchanges(const workloads::Block& block,
                                                            const std::vector<PhaseTime>& kernels,
                                                            const workloads::Program& program) const;
  [[nodiscard]] PricedBlock price(const workloads::Block& block, const std::vector<PhaseTime>& kernels,
                                  const workloads::Program& program) const;
  void count(const Plan& plan, double times);

  const StepSetup& setup_;
  std::vector<std::unordered_map<int, PricedBlock>> blocks_;
  std::vector<std::unordered_map<int, Plan>> plans_;
  std::map<std::pair<int, Pattern>, Bytes> traffic_;
};

/// A block takes the longer of the device's time and the host's. Where they are close it takes up to a fifth more,
/// since short kernels drain the queue before long ones refill it.
[[nodiscard]] Seconds host_wait(Seconds device, Seconds host);

/// Books an exchange that took `taken`: what shows of it, and what its hidden part costs the kernels beside it.
void book(const PricedExchange& exchange, Seconds taken, double overlap_slowdown, TimeSplit& split);

}  // namespace racktwin::sim
