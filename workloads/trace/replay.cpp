#include "workloads/trace/replay.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "core/arithmetic.hpp"
#include "core/text.hpp"

namespace racktwin::workloads {
namespace {

using core::count_of;
using Kind = TraceEvent::Kind;
using Groups = std::vector<std::vector<int>>;

constexpr int host_stream = 1;

bool is_matrix_kernel(const std::string& name) {
  const std::string plain = core::lower(name);
  return std::ranges::any_of(
      core::Names{"gemm", "cutlass", "xmma", "nvjet", "conv", "fprop", "dgrad", "wgrad", "flash", "fmha", "attention"},
      [&](const std::string& word) { return core::contains(plain, word); });
}

std::int64_t busiest_stream(const RankTrace& rank) {
  std::map<std::int64_t, Seconds> busy{{0, {}}};
  for (const auto& event : rank.events) busy[event.stream] += event.kind == Kind::kernel ? event.duration : Seconds{};
  return std::ranges::max_element(busy, {}, [](const auto& stream) { return stream.second; })->first;
}

class Replay {
 public:
  Replay(const Trace& trace, int gpus, double tensor_stretch, double memory_stretch)
      : trace_(trace),
        used_(trace.has_every_rank() ? std::min(gpus, trace.world) : 1),
        stretch_{memory_stretch, tensor_stretch} {
    graph_ = {.ranks = gpus, .steps = trace.ranks.front().steps, .waiting = Activity::rank_wait};
    for (int rank = 0; rank < count_of(trace.ranks); ++rank) {
      for (const auto& event : trace.ranks[rank].events) {
        if (event.kind == Kind::collective) users_[event.group].insert(rank);
      }
    }
  }

  StepGraph lower() && {
    for (int rank = 0; rank < used_; ++rank) add_program(rank);
    // Only the rank that came last spent all of its time on the transfer.
    for (const auto& [call, exchanges] : calls_) {
      Exchange least = graph_.exchanges[exchanges.front()];
      for (const int index : exchanges) {
        least.wait = std::min(least.wait, graph_.exchanges[index].wait);
        least.size = std::max(least.size, graph_.exchanges[index].size);
      }
      for (const int index : exchanges)
        std::tie(graph_.exchanges[index].wait, graph_.exchanges[index].size) = std::tie(least.wait, least.size);
    }
    return std::move(graph_);
  }

 private:
  void require_whole_replicas() const {
    if (graph_.ranks % trace_.world == 0) return;
    throw core::ValueError(
        fmt::format("the trace has groups within its {0} ranks; give the job a multiple of {0} GPUs", trace_.world));
  }

  [[nodiscard]] Groups in_each_replica(const std::vector<int>& members) const {
    require_whole_replicas();
    Groups groups;
    for (int first = 0; first < graph_.ranks; first += trace_.world) {
      for (int& member : groups.emplace_back(members)) member += first;
    }
    return groups;
  }

  /// One rank stands for all, so the others' groups are taken to be of the same size and spacing as its own.
  [[nodiscard]] Groups like(const std::vector<int>& members) const {
    require_whole_replicas();
    const int size = count_of(members);
    const int stride = size > 1 ? std::max(1, members[1] - members[0]) : 1;
    if (trace_.world % (1LL * size * stride) != 0)
      throw core::ValueError("the trace's groups are irregular; give the traces of all ranks");
    Groups groups(graph_.ranks / size);
    for (int rank = 0; rank < graph_.ranks; ++rank)
      groups[rank / (size * stride) * stride + rank % stride].push_back(rank);
    return groups;
  }

  [[nodiscard]] Groups groups_of(const TraceEvent& event, int rank) const {
    if (event.kind != Kind::collective) {
      if (!trace_.has_every_rank() || event.peer >= trace_.world || event.peer == rank) {
        throw core::ValueError(fmt::format(
            "rank {} exchanges messages with rank {}; give a folder with the traces of all ranks", rank, event.peer));
      }
      return in_each_replica(event.kind == Kind::send ? std::vector{rank, event.peer} : std::vector{event.peer, rank});
    }
    const auto& users = users_.at(event.group);
    if (!trace_.has_every_rank() && !event.members.empty()) return like(event.members);
    if (event.group.empty() || count_of(users) == count_of(trace_.ranks)) return {core::sequence(graph_.ranks)};
    return in_each_replica({users.begin(), users.end()});
  }

  /// The position in the program's communicators.
  int communicator_of(const TraceEvent& event, int rank, Program& program) {
    const std::string name = event.kind == Kind::collective
                                 ? (event.group.empty() ? "all ranks" : "group " + event.group)
                             : event.kind == Kind::send ? fmt::format("rank {} to {}", rank, event.peer)
                                                        : fmt::format("rank {} to {}", event.peer, rank);
    if (!communicators_.contains(name)) {
      communicators_[name] =
          graph_.add(Communicator{name, event.kind == Kind::collective ? Activity::other_comm : Activity::pipeline_comm,
                                  groups_of(event, rank)});
    }
    auto& own = program.communicators;
    if (std::ranges::find(own, communicators_[name]) == own.end()) own.push_back(communicators_[name]);
    return static_cast<int>(std::ranges::find(own, communicators_[name]) - own.begin());
  }

  Operation communication(const TraceEvent& event, int rank, Program& program) {
    const int communicator = communicator_of(event, rank, program);
    if (event.kind != Kind::collective) {
      return {.type = event.kind == Kind::send ? Operation::Type::exchange : Operation::Type::receive,
              .stream = Operation::unordered,
              .work = graph_.add(Exchange{Collective::send, communicator, event.input}),
              .tag = event.tag};
    }
    const int members = count_of(graph_.communicators[program.communicators[communicator]].groups.front());
    const int gathered = event.op != Collective::all_gather            ? 1
                         : members == graph_.ranks && trace_.world > 1 ? trace_.world
                                                                       : members;
    const int work = graph_.add(
        Exchange{.op = event.op, .communicator = communicator, .size = event.input * gathered, .wait = event.duration});
    calls_[{event.group, calls_so_far_[event.group]++}].push_back(work);
    return {.type = Operation::Type::exchange, .stream = stream_named("group " + event.group), .work = work};
  }

  int stream_named(const std::string& name) {
    return streams_.try_emplace(name, host_stream + 1 + count_of(streams_)).first->second;
  }

  Operation host_gap(const std::string& name, Seconds time) {
    return {.stream = host_stream, .work = graph_.add(Block{.name = name, .activity = Activity::host, .delay = time})};
  }

  void add_program(int rank) {
    const RankTrace& recorded = trace_.ranks[rank];
    Program program{.name = fmt::format("rank {}", recorded.rank)};
    for (int replica = rank; replica < graph_.ranks; replica += used_) program.ranks.push_back(replica);
    calls_so_far_.clear();
    const std::int64_t main_stream = busiest_stream(recorded);
    program.add(host_gap("later start", used_ > 1 ? recorded.begin - trace_.begin() : Seconds{}));
    for (const auto& event : recorded.events) {
      Operation operation;
      if (event.kind == Kind::host) {
        operation = host_gap(event.name, event.duration);
      } else if (event.kind == Kind::kernel) {
        const bool matrix = is_matrix_kernel(event.name);
        operation.stream =
            event.stream == main_stream ? Operation::compute_stream : stream_named(std::to_string(event.stream));
        operation.work =
            graph_.add(Block{event.name,
                             Activity::compute,
                             {{.kernels = {Recorded{event.duration * stretch_[matrix ? 1 : 0], matrix}}}}});
      } else if (event.kind != Kind::collective && event.peer == TraceEvent::no_peer) {
        // It cannot be routed or paired, so it takes the time that it took.
        operation = {.stream = stream_named("messages"),
                     .work = graph_.add(
                         Block{.name = event.name, .activity = Activity::pipeline_comm, .delay = event.duration})};
      } else {
        operation = communication(event, rank, program);
      }
      for (const int earlier : event.after) operation.after.push_back(earlier + 1);
      program.add(std::move(operation));
    }
    graph_.programs.push_back(std::move(program));
  }

  const Trace& trace_;
  int used_;
  std::array<double, 2> stretch_;
  StepGraph graph_;
  std::map<std::string, std::set<int>> users_;  // The ranks that call each group.
  std::map<std::string, int> communicators_;
  std::map<std::string, int> streams_;
  std::map<std::string, int> calls_so_far_;
  std::map<std::pair<std::string, int>, std::vector<int>> calls_;  // The ranks' exchanges of one collective.
};

}  // namespace

StepGraph lower_trace(const Trace& trace, int gpus, const topology::Gpu& recorded_on, const topology::Gpu& gpu) {
  const auto tensor_rate = [](const topology::Gpu& card) {
    return std::max(card.peak.fp16, card.peak.bf16) * card.kernels.sustained_efficiency;
  };
  const auto memory_rate = [](const topology::Gpu& card) {
    return card.memory_bandwidth * card.kernels.memory_efficiency;
  };
  if (tensor_rate(gpu) == FlopRate{} || tensor_rate(recorded_on) == FlopRate{})
    throw core::ValueError("a replay needs the GPUs' fp16 peak; give it");
  return Replay(trace, gpus, tensor_rate(recorded_on) / tensor_rate(gpu), memory_rate(recorded_on) / memory_rate(gpu))
      .lower();
}

}  // namespace racktwin::workloads
