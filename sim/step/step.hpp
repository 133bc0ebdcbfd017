#pragma once

#include <any>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/network/tuner.hpp"
#include "workloads/graph/software.hpp"

namespace racktwin::sim {

enum class Fidelity { folded, full };
inline core::Names names(Fidelity /*unused*/) { return {"folded", "full"}; }

/// A rank's time by activity, and how much of its kernels' time kept the tensor cores busy.
struct TimeSplit {
  std::array<Seconds, workloads::activity_count> by_activity{};
  Seconds tensor_bound;

  [[nodiscard]] Seconds& operator[](workloads::Activity activity) { return by_activity[static_cast<int>(activity)]; }
  [[nodiscard]] Seconds operator[](workloads::Activity activity) const {
    return by_activity[static_cast<int>(activity)];
  }
  [[nodiscard]] Seconds total() const;
  [[nodiscard]] Seconds communication() const;  // Exposed, of all kinds.
  void add(const TimeSplit& other, double times);
};

struct Span {
  int program = 0;
  int stream = 0;
  std::string name;
  workloads::Activity activity = workloads::Activity::compute;
  int microbatch = -1;
  Seconds start;
  Seconds end;
  int block = -1;  // In the graph, if it is one.
};

/// A kernel or a collective of a block, on a GPU of the catalog's speed that has its links to itself.
struct BlockPart {
  std::string name;
  workloads::Activity activity = workloads::Activity::compute;
  Seconds start;
  Seconds length;
  bool is_collective = false;
};

struct OpenBlock {
  int program = 0;
  int block = 0;
  std::vector<BlockPart> parts;
};

/// What one link carries, on average over a step.
struct LinkLoad {
  int link = 0;
  int cause = 0;  // The communicator that sends the most over it.
  Bandwidth load;
  Bandwidth room;  // What other jobs can put on it before any of this one's transfers notices.
};

struct StepOutcome {
  Seconds time;
  TimeSplit split;      // The mean over ranks. It sums to `time`.
  double busiest = 0;   // The largest share of the ranks that run kernels at one time,
  double quietest = 1;  // and the smallest.
  std::vector<LinkLoad> links;
  std::vector<Span> timeline;     // Of each program's first rank.
  std::vector<OpenBlock> blocks;  // That the timeline's spans name.
  std::vector<std::string> programs;
  std::vector<std::string> communicators;
  bool gpus_idle = false;           // The work is on the hosts' CPUs.
  std::optional<double> busy_draw;  // The share of the power limit outside input stalls, if the work knows it.

  // Of work that arrives from outside.
  Seconds paced;             // The part of `time` that no hardware can shorten.
  std::vector<double> load;  // In equal parts of `time`, over its mean. Their number depends on the arrivals alone.
  double offered_load = 1;   // What arrives over what it can sustain.

  std::any detail;  // What only its kind of job reads.
};

struct StepSetup {
  const workloads::StepGraph& graph;
  Network& network;
  const topology::Gpu& gpu;
  const workloads::Software& software;
  Fidelity fidelity = Fidelity::folded;
  std::uint64_t seed = 0;
  bool keep_timeline = false;
};

/// Runs the graph as events and flows. Ranks that wait for each other forever are an InputError that names them.
[[nodiscard]] StepOutcome simulate_step(const StepSetup& setup);

}  // namespace racktwin::sim
