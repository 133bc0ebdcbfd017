#pragma once

#include <array>
#include <list>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "plan/layout/block_floor.hpp"
#include "plan/layout/group_sketch.hpp"
#include "plan/layout/longest_path.hpp"
#include "sim/scenario/scenario.hpp"
#include "sim/step/prices.hpp"
#include "workloads/training/transformer.hpp"

namespace racktwin::plan {

/// Times that a job's `folded` step cannot beat under a layout, so that a search need not simulate it.
class StepFloor {
 public:
  StepFloor(const sim::Scenario& scenario, const std::vector<int>& placement);

  [[nodiscard]] const std::vector<int>& placement() const { return placement_; }

  /// The busiest stage's own work, with the passes that must come before and after it. It takes microseconds.
  [[nodiscard]] Seconds by_stage(const workloads::Training& training);

  /// The same with the least that a reduction, or a gather, for every micro-batch can cost.
  [[nodiscard]] Seconds by_streams(const workloads::Training& training);

  /// The longest path through the step's graph, with each transfer alone on its NICs. Its cost does not grow with the
  /// ranks.
  [[nodiscard]] Seconds by_sketch(const workloads::Training& training);
  /// The same with each transfer alone on its real links.
  [[nodiscard]] Seconds by_path(const workloads::Training& training);
  /// The step itself, on the routes that the last one found.
  [[nodiscard]] sim::StepOutcome simulate(const workloads::Training& training);
  /// Less than the first stage needs.
  [[nodiscard]] Bytes memory(const workloads::Training& training);

 private:
  /// One kind of pass through each of a transformer's units.
  struct PassFloor {
    std::vector<BlockFloor> units;

    [[nodiscard]] Seconds of(const std::vector<workloads::Run>& runs, double pace) const;
  };
  struct Passes {
    PassFloor forward, backward, weight_gradients;
  };
  struct Units {
    std::vector<workloads::Unit> units;
    int pipeline = 0;  // That they were lowered for. A deeper one keeps no less.
    std::map<GroupSketch::StageSize, Passes> passes;
  };
  /// Routing is most of the work, and depends only on the groups.
  struct Routed {
    std::array<int, 4> key{};
    workloads::StepGraph stages;
    std::optional<sim::Network> network;
  };

  [[nodiscard]] std::uint64_t seed() const { return static_cast<std::uint64_t>(scenario_.seed); }
  [[nodiscard]] sim::StepSetup setup_of(const workloads::StepGraph& graph, sim::Network& network,
                                        const workloads::Training& training) const;
  template <class Delay>
  Seconds busiest_stage(const workloads::Training& training, Delay delay_of);
  /// By unit, in one micro-batch.
  std::vector<Seconds> collective_times(const workloads::Training& training);
  Units& units_of(const workloads::Training& training);
  const Passes& passes_of(const workloads::Training& training);
  const std::vector<std::vector<workloads::Run>>& chunks_of(const workloads::Training& training);
  /// By stage.
  const std::vector<int>& slowest_ranks(const workloads::Training& training);
  Routed& routed(const workloads::Training& training);
  template <class Use>
  auto on_its_routes(const workloads::Training& training, Use use);

  const sim::Scenario& scenario_;
  const std::vector<int>& placement_;
  topology::Gpu gpu_;
  GroupSketch sketch_;
  std::vector<double> slowdowns_;
  sim::Background alone_;
  workloads::LayerList layers_;
  std::pair<int, int> split_;  // Tensor and context. A search goes through them in turn, so only theirs are kept.
  std::map<std::array<int, 5>, Units> units_;
  std::map<std::tuple<int, int, double>, std::vector<std::vector<workloads::Run>>> chunks_;
  std::map<std::array<int, 3>, std::vector<int>> slowest_;
  std::list<Routed> routed_;  // The last used first.
};

}  // namespace racktwin::plan
