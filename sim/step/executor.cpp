#include "sim/step/executor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>
#include <utility>

#include "core/arithmetic.hpp"
#include "core/text.hpp"
#include "sim/step/pace.hpp"
#include "sim/step/rank_account.hpp"
#include "sim/step/rendezvous.hpp"
#include "sim/step/transfers.hpp"

namespace racktwin::sim {
namespace {

using core::count_of;
using workloads::Activity;
using workloads::Operation;
using Cause = RankAccount::Cause;
using Guest = Rendezvous::Guest;

constexpr std::size_t most_spans = 500'000;

/// For each operation of a program, those that wait for it: by name, or as the next on its stream.
struct Successors {
  explicit Successors(const workloads::Program& program)
      : first(program.operations.size() + 1), awaited(program.operations.size()) {
    std::vector<std::pair<int, int>> edges;
    std::unordered_map<int, int> last_on;
    for (int index = 0; index < count_of(program.operations); ++index) {
      const Operation& operation = program.operations[index];
      for (const int earlier : operation.after) edges.emplace_back(earlier, index);
      if (operation.stream == Operation::unordered) continue;
      if (const auto [last, is_first] = last_on.try_emplace(operation.stream, index); !is_first)
        edges.emplace_back(std::exchange(last->second, index), index);
    }
    std::ranges::sort(edges);
    for (const auto& [earlier, later] : edges) {
      ++first[earlier + 1];
      ++awaited[later];
      all.push_back(later);
    }
    std::partial_sum(first.begin(), first.end(), first.begin());
  }

  std::vector<int> first;  // Operation `i` has `all[first[i]]` up to `all[first[i + 1]]`.
  std::vector<int> all;
  std::vector<int> awaited;
};

/// The block that holds a rank's compute stream.
struct Running {
  Seconds start;
  Seconds communicated;  // By the rank, at that start.
  double pace = 1;
  int exchanges_done = 0;
  Seconds exchange_start;
  TimeSplit split;
};

struct Rank {
  int program = 0;
  int real_rank = 0;  // Whose pace it keeps.
  double weight = 1;  // Real ranks that it stands for.
  bool shown = false;
  std::vector<int> awaited;
  int finished = 0;
  int collectives_on_fabric = 0;
  Running running;
  RankAccount account;
};

class Executor {
 public:
  Executor(const StepSetup& setup, const Prices& prices)
      : setup_(setup),
        graph_(setup.graph),
        prices_(prices),
        pace_(setup, prices),
        transfers_(setup, prices, engine_),
        rendezvous_(setup) {
    const bool full = setup.fidelity == Fidelity::full;
    ranks_.resize(full ? graph_.ranks : graph_.programs.size());
    for (int index = 0; index < count_of(graph_.programs); ++index) {
      const auto& members = graph_.programs[index].ranks;
      const auto& awaited = successors_.emplace_back(graph_.programs[index]).awaited;
      if (!full)
        ranks_[index] = {index, pace_.slowest_of(members), 1.0 * count_of(members), setup.keep_timeline, awaited};
      for (int i = 0; full && i < count_of(members); ++i)
        ranks_[members[i]] = {index, members[i], 1, setup.keep_timeline && i == 0, awaited};
    }
  }

  StepOutcome run() && {
    for (int rank = 0; rank < count_of(ranks_); ++rank) {
      const auto& awaited = successors_[ranks_[rank].program].awaited;
      for (int index = 0; index < count_of(awaited); ++index) {
        if (awaited[index] == 0) start({rank, index});
      }
    }
    engine_.run();
    check_all_finished();
    for (Rank& rank : ranks_) {
      rank.account.book_idle(engine_.now(), {.activity = graph_.waiting}, graph_.waiting);
      outcome_.split.add(rank.account.split, rank.weight / graph_.ranks);
    }
    return std::move(outcome_);
  }

 private:
  [[nodiscard]] const workloads::Program& program_of(Guest at) const {
    return graph_.programs[ranks_[at.rank].program];
  }
  [[nodiscard]] const Operation& operation_of(Guest at) const { return program_of(at).operations[at.operation]; }
  [[nodiscard]] const PricedBlock& block_of(Guest at) const {
    return prices_.block(ranks_[at.rank].program, operation_of(at).work);
  }
  [[nodiscard]] const Plan& plan_of(Guest at) const {
    return prices_.plan(ranks_[at.rank].program, operation_of(at).work);
  }
  [[nodiscard]] int communicator_of(Guest at) const {
    return program_of(at).communicators[graph_.exchanges[operation_of(at).work].communicator];
  }

  void start(Guest at) {
    const Operation& operation = operation_of(at);
    if (operation.type == Operation::Type::receive) {
      if (const auto delivery = rendezvous_.expect(communicator_of(at), operation.tag, at)) receive(*delivery);
    } else if (operation.type == Operation::Type::exchange) {
      plan_of(at).pattern == Pattern::pair ? start_send(at) : join_collective(at);
    } else {
      operation.stream == Operation::compute_stream ? start_block(at) : start_side_block(at);
    }
  }

  void finish(Guest at, const Cause& cause) {
    Rank& rank = ranks_[at.rank];
    const Successors& successors = successors_[rank.program];
    if (++rank.finished == count_of(rank.awaited)) rank.account.book_idle(engine_.now(), cause, graph_.waiting);
    for (int i = successors.first[at.operation]; i < successors.first[at.operation + 1]; ++i) {
      const Guest next{at.rank, successors.all[i]};
      if (--rank.awaited[next.operation] > 0) continue;
      if (operation_of(next).stream == Operation::compute_stream)
        rank.account.book_idle(engine_.now(), cause, graph_.waiting);
      start(next);
    }
  }

  void show(Guest at, const std::string& name, Activity activity, Seconds start) {
    if (!ranks_[at.rank].shown || engine_.now() == start || outcome_.timeline.size() == most_spans) return;
    const Operation& operation = operation_of(at);
    outcome_.timeline.push_back({ranks_[at.rank].program, operation.stream,
                                 operation.repeat > 1 ? fmt::format("{} x {}", name, operation.repeat) : name, activity,
                                 operation.microbatch, start, engine_.now(),
                                 operation.type == Operation::Type::block ? operation.work : -1});
  }

  void show_exchange(Guest at, Seconds start) {
    if (!ranks_[at.rank].shown) return;
    const auto& communicator = graph_.communicators[communicator_of(at)];
    show(at, core::name_of(graph_.exchanges[operation_of(at).work].op) + ": " + communicator.name,
         communicator.activity, start);
  }

  void start_side_block(Guest at) {
    const Seconds time = operation_of(at).repeat * (block_of(at).kernels.total() + block_of(at).local.total());
    engine_.after(time, [this, at, start = engine_.now()] {
      const auto& block = graph_.blocks[operation_of(at).work];
      show(at, block.name, block.activity, start);
      finish(at, {.activity = block.activity});
    });
  }

  void count_busy(Guest at, int change) {
    if (engine_.now() > std::exchange(busy_changed_, engine_.now()) + Seconds(1e-8)) {
      outcome_.busiest = std::max(outcome_.busiest, busy_ranks_ / graph_.ranks);
      outcome_.quietest = std::min(outcome_.quietest, busy_ranks_ / graph_.ranks);
    }
    if (!graph_.blocks[operation_of(at).work].phases.empty()) busy_ranks_ += change * ranks_[at.rank].weight;
  }

  /// Exchanges that have the fabric to themselves need no solver, so they become part of the block's one event.
  void start_block(Guest at) {
    Rank& rank = ranks_[at.rank];
    const PricedBlock& block = block_of(at);
    const int repeat = operation_of(at).repeat;
    rank.running = {engine_.now(), rank.account.communicated(engine_.now()),
                    pace_.factor(rank.real_rank, at.operation)};
    count_busy(at, 1);
    TimeSplit& split = rank.running.split;
    split.add(block.kernels, repeat * rank.running.pace);
    split.add(block.local, repeat);
    const bool contended =
        setup_.fidelity == Fidelity::full || transfers_.blocks_contend() || rank.collectives_on_fabric > 0;
    if (contended && !block.remote.empty()) return join_block_exchange(at);
    TimeSplit remote;
    for (const auto& exchange : block.remote)
      book(exchange, exchange.plan.time(), setup_.software.overlap_slowdown, remote);
    split.add(remote, repeat);
    engine_.after(split.total(), [this, at] { end_kernels(at); });
  }

  [[nodiscard]] const PricedExchange& current_exchange(Guest at) const {
    return block_of(at).remote[ranks_[at.rank].running.exchanges_done % block_of(at).remote.size()];
  }

  void join_block_exchange(Guest at) {
    const Plan& plan = current_exchange(at).plan;
    ranks_[at.rank].running.exchange_start = engine_.now();
    auto party = rendezvous_.arrive(plan.communicator, at);
    if (party.empty()) return;
    transfers_.start(plan, rendezvous_.group_of(plan.communicator, at.rank), [this, party = std::move(party)] {
      for (const Guest member : party) run_kernels_after_exchange(member);
    });
  }

  /// Each live exchange is followed by the kernels that it may hide behind, less what was hidden, and by an even part
  /// of the block's other work.
  void run_kernels_after_exchange(Guest at) {
    Running& running = ranks_[at.rank].running;
    const PricedBlock& block = block_of(at);
    const PricedExchange& exchange = current_exchange(at);
    const Seconds taken = engine_.now() - running.exchange_start;
    book(exchange, taken, setup_.software.overlap_slowdown, running.split);
    Seconds other_work = block.kernels.total() * running.pace + block.local.total();
    for (const auto& each : block.remote) other_work -= each.cover;
    const Seconds left = exchange.cover - exchange.hidden(taken) * (1 - setup_.software.overlap_slowdown) +
                         other_work / count_of(block.remote);
    const bool is_last = ++running.exchanges_done == operation_of(at).repeat * count_of(block.remote);
    engine_.after(std::max(left, Seconds{}),
                  [this, at, is_last] { is_last ? end_kernels(at) : join_block_exchange(at); });
  }

  /// What is left is the time that collectives took from the kernels, and the wait for a host that is slower than them.
  void end_kernels(Guest at) {
    Rank& rank = ranks_[at.rank];
    Running& running = rank.running;
    const Seconds elapsed = engine_.now() - running.start;
    const Seconds beside = rank.account.communicated(engine_.now()) - running.communicated;
    const Seconds slowdown = beside > Seconds{}
                                 ? setup_.software.overlap_slowdown *
                                       std::min(beside, block_of(at).kernels.total() * operation_of(at).repeat)
                                 : Seconds{};
    const Seconds host =
        host_wait(elapsed + slowdown, graph_.blocks[operation_of(at).work].issue_time * operation_of(at).repeat);
    running.split[Activity::overlap_slowdown] += slowdown;
    running.split[Activity::host] += host;
    if (slowdown + host < Seconds(1e-10)) return end_block(at);
    engine_.after(slowdown + host, [this, at] { end_block(at); });
  }

  void end_block(Guest at) {
    Rank& rank = ranks_[at.rank];
    const auto& block = graph_.blocks[operation_of(at).work];
    rank.account.split.add(rank.running.split, 1);
    rank.account.free(engine_.now());
    count_busy(at, -1);
    show(at, block.name, block.activity, rank.running.start);
    finish(at, {.activity = block.activity});
  }

  void join_collective(Guest at) {
    const Plan& plan = plan_of(at);
    ranks_[at.rank].collectives_on_fabric += plan.crosses_fabric() ? 1 : 0;
    auto party = rendezvous_.arrive(plan.communicator, at);
    if (party.empty()) return;
    engine_.after(graph_.exchanges[operation_of(at).work].wait, [this, at, party = std::move(party)] {
      for (const Guest member : party) ranks_[member.rank].account.collective_started(engine_.now());
      transfers_.start(plan_of(at), rendezvous_.group_of(communicator_of(at), at.rank),
                       [this, party, start = engine_.now()] {
                         for (const Guest member : party) end_collective(member, start);
                       });
    });
  }

  void end_collective(Guest at, Seconds start) {
    ranks_[at.rank].collectives_on_fabric -= plan_of(at).crosses_fabric() ? 1 : 0;
    ranks_[at.rank].account.collective_ended(engine_.now());
    show_exchange(at, start);
    finish(at, {Cause::Kind::collective, graph_.communicators[communicator_of(at)].activity});
  }

  void start_send(Guest at) {
    transfers_.start(
        plan_of(at), rendezvous_.group_of(communicator_of(at), at.rank), [this, at, start = engine_.now()] {
          show_exchange(at, start);
          finish(at, {.activity = graph_.communicators[communicator_of(at)].activity});
          if (const auto delivery =
                  rendezvous_.deliver(communicator_of(at), operation_of(at).tag, at.rank, engine_.now() - start))
            receive(*delivery);
        });
  }

  /// Through the engine, so that a long chain of messages that have already arrived cannot deepen the stack.
  void receive(const Rendezvous::Delivery& delivery) {
    engine_.after({}, [this, delivery] {
      finish(delivery.receiver, {Cause::Kind::message,
                                 graph_.communicators[communicator_of(delivery.receiver)].activity, delivery.transfer});
    });
  }

  void check_all_finished() const {
    core::Names stuck;
    for (const Rank& rank : ranks_) {
      if (rank.finished < count_of(rank.awaited) && stuck.size() < 16) stuck.push_back(std::to_string(rank.real_rank));
    }
    if (stuck.empty()) return;
    throw core::InputError({}, fmt::format("deadlock: ranks {} wait for collectives or messages that never come; check "
                                           "that every rank's trace is there and is of the same step",
                                           core::join(stuck, ", ")));
  }

  const StepSetup& setup_;
  const workloads::StepGraph& graph_;
  const Prices& prices_;
  Engine engine_;
  Pace pace_;
  Transfers transfers_;
  Rendezvous rendezvous_;
  std::deque<Successors> successors_;
  std::vector<Rank> ranks_;
  double busy_ranks_ = 0;
  Seconds busy_changed_;
  StepOutcome outcome_;
};

}  // namespace

StepOutcome execute(const StepSetup& setup, const Prices& prices) { return Executor(setup, prices).run(); }

}  // namespace racktwin::sim
