#pragma once

#include <functional>
#include <queue>
#include <vector>

#include "sim/step/prices.hpp"
#include "workloads/serving/inference.hpp"

namespace racktwin::sim {

/// Moves prompts' caches from the workers that computed them to those that answer. A cache takes one lane, which is
/// as many pairs of GPUs as hold it on the narrower side, and waits its turn when all lanes are busy.
class Handover {
 public:
  /// The lanes are a program of their own, after those of both kinds of worker.
  static void add_lanes(workloads::StepGraph& graph);
  Handover(const workloads::Inference& from, const workloads::Inference& to, Prices& prices);
  /// Between two pools, where each pair of GPUs has this `rate`.
  Handover(const workloads::Inference& from, const workloads::Inference& to, Bandwidth rate);

  /// When a cache of so many tokens has arrived.
  [[nodiscard]] Seconds send(int tokens, Seconds now);
  /// The sum over all caches, with their waits.
  [[nodiscard]] Seconds taken() const { return taken_; }
  /// The caches of so many tokens that all lanes together move.
  [[nodiscard]] Frequency most_rate(double tokens) const;
  /// Adds the traffic so far to the prices. Call it once.
  void count_traffic();

 private:
  [[nodiscard]] Bytes on_a_pair(double tokens) const;
  [[nodiscard]] Seconds time_of(double tokens) const;

  const workloads::Inference& to_;
  Prices* prices_ = nullptr;
  Bandwidth between_pools_;
  int lane_pairs_;
  std::priority_queue<Seconds, std::vector<Seconds>, std::greater<>> free_at_;
  int sent_ = 0;
  Bytes moved_;
  Seconds taken_;
};

}  // namespace racktwin::sim
