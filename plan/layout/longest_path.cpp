#include "plan/layout/longest_path.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/arithmetic.hpp"

namespace racktwin::plan {
namespace {

using workloads::Operation;

/// Walks each program as far as the messages that it has been sent allow, until all have ended.
class LongestPath {
 public:
  LongestPath(const sim::StepSetup& setup, const sim::Prices& prices, const std::vector<sim::Lockstep>& paces)
      : setup_(setup), graph_(setup.graph), prices_(prices), paces_(paces), walks_(graph_.programs.size()) {
    std::int64_t last_tag = 0;
    for (std::size_t index = 0; index < walks_.size(); ++index) {
      const auto& operations = graph_.programs[index].operations;
      for (const Operation& operation : operations) last_tag = std::max(last_tag, operation.tag);
      walks_[index].ends.reserve(operations.size());
      walks_[index].floors.resize(graph_.blocks.size());
      walks_[index].transfers.resize(graph_.exchanges.size());
    }
    arrivals_.resize(last_tag + 1);
  }

  [[nodiscard]] Seconds length() && {
    for (bool moved = true; moved;) {
      moved = false;
      for (int program = 0; program < core::count_of(walks_); ++program) {
        while (step(program)) moved = true;
      }
    }
    return latest_;
  }

 private:
  struct Walk {
    std::vector<Seconds> ends;
    std::vector<Seconds> streams;  // From the unordered one.
    std::vector<std::optional<BlockFloor>> floors;
    std::vector<std::optional<Seconds>> transfers;
  };

  [[nodiscard]] Seconds block_time(int index, const Operation& operation) {
    Walk& walk = walks_[index];
    auto& floor = walk.floors[operation.work];
    if (!floor)
      floor.emplace(prices_.block(index, operation.work), graph_.blocks[operation.work].issue_time,
                    setup_.software.overlap_slowdown);

    const bool is_paced = operation.stream == Operation::compute_stream && floor->kernels > Seconds{};
    return operation.repeat *
           floor->at(is_paced ? paces_[index].factor(core::count_of(walk.ends), setup_.software.jitter, setup_.seed)
                              : 1);
  }

  bool step(int index) {
    const auto& program = graph_.programs[index];
    Walk& walk = walks_[index];
    if (walk.ends.size() == program.operations.size()) return false;

    const Operation& operation = program.operations[walk.ends.size()];
    const std::size_t stream = operation.stream - Operation::unordered;
    if (stream >= walk.streams.size()) walk.streams.resize(stream + 1);
    Seconds time = stream == 0 ? Seconds{} : walk.streams[stream];
    for (const int earlier : operation.after) time = std::max(time, walk.ends[earlier]);

    if (operation.type == Operation::Type::block) {
      time += block_time(index, operation);
    } else if (operation.type == Operation::Type::receive) {
      // A tag's first message is the micro-batch's way forward, and its second the way back.
      Arrival& arrival = arrivals_[operation.tag];
      if (arrival.communicator != communicator_of(program, operation)) return false;
      time = std::max(time, std::exchange(arrival, {}).time);
    } else {
      auto& transfer = walk.transfers[operation.work];
      if (!transfer) transfer = prices_.plan(index, operation.work).time();
      time += *transfer;
      if (graph_.exchanges[operation.work].op == workloads::Collective::send)
        arrivals_[operation.tag] = {communicator_of(program, operation), time};
    }

    walk.ends.push_back(walk.streams[stream] = time);
    latest_ = std::max(latest_, time);
    return true;
  }

  [[nodiscard]] int communicator_of(const workloads::Program& program, const Operation& operation) const {
    return program.communicators[graph_.exchanges[operation.work].communicator];
  }

  struct Arrival {
    int communicator = -1;
    Seconds time;
  };

  const sim::StepSetup& setup_;
  const workloads::StepGraph& graph_;
  const sim::Prices& prices_;
  const std::vector<sim::Lockstep>& paces_;
  std::vector<Walk> walks_;
  std::vector<Arrival> arrivals_;  // By tag.
  Seconds latest_;
};

}  // namespace

Seconds longest_path(const sim::StepSetup& setup, const sim::Prices& prices, const std::vector<sim::Lockstep>& paces) {
  return LongestPath(setup, prices, paces).length();
}

}  // namespace racktwin::plan
