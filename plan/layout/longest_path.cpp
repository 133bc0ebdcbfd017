#include "plan/layout/longest_path.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "core/arithmetic.hpp"
#include "plan/layout/block_floor.hpp"
#include "workloads/training/training_step.hpp"

namespace racktwin::plan {
namespace {

using workloads::Operation;

/// A message that is on its way, by its tag. A tag's first is the micro-batch's way forward, and its second the way
/// back.
struct Arrival {
  int communicator = -1;
  Seconds time;
};

/// One program's way through its operations.
class Walk {
 public:
  Walk(const sim::StepSetup& setup, const sim::Prices& prices, int program, const sim::Lockstep& pace)
      : setup_(setup),
        prices_(prices),
        index_(program),
        program_(setup.graph.programs[program]),
        pace_(pace),
        ends_(program_.operations.size()),
        floors_(setup.graph.blocks.size()),
        transfers_(setup.graph.exchanges.size()),
        looks_ahead_(std::ranges::none_of(program_.operations, has_gaps)) {}

  /// As far as the messages that it has been sent allow. Returns whether it moved.
  bool advance(std::vector<Arrival>& arrivals) {
    const int first = next_;
    while (next_ < core::count_of(ends_) && step(program_.operations[next_], arrivals)) ++next_;
    return next_ > first;
  }

  [[nodiscard]] Seconds end() const { return ends_.empty() ? Seconds{} : std::ranges::max(ends_); }

 private:
  /// Work among the collectives lets one start in the middle of a block, so their slowdown is then left out.
  static bool has_gaps(const Operation& operation) {
    return operation.stream == workloads::data_stream && operation.type == Operation::Type::block;
  }

  [[nodiscard]] Seconds ready_time(const Operation& operation) const {
    Seconds time = operation.stream == Operation::unordered ? Seconds{} : streams_.at(operation.stream);
    for (const int earlier : operation.after) time = std::max(time, ends_[earlier]);
    return time;
  }

  [[nodiscard]] int communicator_of(const Operation& operation) const {
    return program_.communicators[setup_.graph.exchanges[operation.work].communicator];
  }

  Seconds transfer_time(const Operation& operation) {
    auto& known = transfers_[operation.work];
    if (!known) known = prices_.plan(index_, operation.work).time();
    return *known;
  }

  /// A collective can stand long after the block that it runs beside, as a prefetch does.
  void start_ready_collectives() {
    for (; next_collective_ < core::count_of(ends_); ++next_collective_) {
      const Operation& operation = program_.operations[next_collective_];
      if (operation.stream != workloads::data_stream) continue;
      if (std::ranges::any_of(operation.after, [&](int earlier) { return earlier >= next_; })) return;
      ends_[next_collective_] = streams_[workloads::data_stream] = ready_time(operation) + transfer_time(operation);
    }
  }

  Seconds block_time(const Operation& operation, Seconds start) {
    auto& floor = floors_[operation.work];
    if (!floor)
      floor.emplace(prices_.block(index_, operation.work), setup_.graph.blocks[operation.work].issue_time,
                    setup_.software.overlap_slowdown);
    if (operation.stream != Operation::compute_stream || floor->kernels() == Seconds{})
      return operation.repeat * floor->at(1);

    const Seconds beside = looks_ahead_ ? streams_[workloads::data_stream] - start : Seconds{};
    return operation.repeat *
           floor->at(pace_.factor(next_, setup_.software.jitter, setup_.seed), beside / operation.repeat);
  }

  bool step(const Operation& operation, std::vector<Arrival>& arrivals) {
    if (looks_ahead_) start_ready_collectives();
    if (looks_ahead_ && operation.stream == workloads::data_stream) return true;

    Seconds time = ready_time(operation);
    if (operation.type == Operation::Type::block) {
      time += block_time(operation, time);
    } else if (operation.type == Operation::Type::receive) {
      Arrival& arrival = arrivals[operation.tag];
      if (arrival.communicator != communicator_of(operation)) return false;
      time = std::max(time, std::exchange(arrival, {}).time);
    } else {
      time += transfer_time(operation);
      if (setup_.graph.exchanges[operation.work].op == workloads::Collective::send)
        arrivals[operation.tag] = {communicator_of(operation), time};
    }

    ends_[next_] = time;
    if (operation.stream != Operation::unordered) streams_.at(operation.stream) = time;
    return true;
  }

  const sim::StepSetup& setup_;
  const sim::Prices& prices_;
  int index_;
  const workloads::Program& program_;
  const sim::Lockstep& pace_;
  std::vector<Seconds> ends_;
  std::array<Seconds, workloads::training_streams> streams_{};
  std::vector<std::optional<BlockFloor>> floors_;
  std::vector<std::optional<Seconds>> transfers_;
  bool looks_ahead_;
  int next_ = 0;
  int next_collective_ = 0;
};

}  // namespace

Seconds longest_path(const sim::StepSetup& setup, const sim::Prices& prices, const std::vector<sim::Lockstep>& paces) {
  std::vector<Walk> walks;
  walks.reserve(paces.size());
  std::int64_t last_tag = 0;
  for (const workloads::Program& program : setup.graph.programs) {
    for (const Operation& operation : program.operations) last_tag = std::max(last_tag, operation.tag);
    walks.emplace_back(setup, prices, core::count_of(walks), paces[walks.size()]);
  }

  std::vector<Arrival> arrivals(last_tag + 1);
  for (bool moved = true; moved;) {
    moved = false;
    for (Walk& walk : walks) moved = walk.advance(arrivals) || moved;
  }

  Seconds latest;
  for (const Walk& walk : walks) latest = std::max(latest, walk.end());
  return latest;
}

}  // namespace racktwin::plan
