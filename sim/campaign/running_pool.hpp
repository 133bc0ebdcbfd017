#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>
#include <vector>

#include "sim/campaign/job_rates.hpp"
#include "sim/campaign/storage_flows.hpp"
#include "sim/scheduler/roster.hpp"

namespace racktwin::sim {

/// How long a job has run at each of its steps.
class StepTally {
 public:
  struct Tallied {
    std::shared_ptr<const StepOutcome> step;
    int gpus = 0;
    Seconds time;
  };

  /// From now on it runs at this step on so many GPUs, or at none.
  void note(std::shared_ptr<const StepOutcome> step, int gpus, Seconds now);
  [[nodiscard]] Tallied longest() const;

 private:
  std::vector<Tallied> steps_;
  Tallied current_;
  Seconds since_;
};

/// A job from its first start to its end.
struct Run {
  int job = 0;
  int pool = 0;
  Progress progress;
  CheckpointPlan checkpoints;
  LoadPlan loading;
  const std::vector<int>* gpus = nullptr;  // The scheduler's, while it holds them.
  Seconds since;                           // In this stay.
  Seconds due = never;                     // Its next event.
  Seconds pause_at = never;
  StepTally steps;
  double weight = 0;  // Its part of the pool's GPUs at work.
  double left_at_fault = 1;
  int fruitless_stays = 0;
  std::map<int, Seconds> stopped_replicas;  // Of a serving fleet, with when each is back.

  [[nodiscard]] Seconds next_replica_back() const;
};

/// The jobs that hold GPUs in one pool: how fast each goes, and what they draw together.
class RunningPool {
 public:
  /// `changed` is told of each job whose next event may have moved.
  RunningPool(const Scenario& pool, const Roster& roster, StepCache& steps, bool keep_timelines,
              std::function<void(Run&)> changed);

  /// Comes before `add`, so that estimates are for the GPUs that the job really has.
  void place(int job, const std::vector<int>& gpus);
  void add(Run& run, Seconds now);
  void remove(Run& run);
  /// After its phase has changed.
  void touch(Run& run, Seconds now);
  /// Once all that happens at this moment has: solves what the changes did to the other jobs.
  void resolve(Seconds now);

  /// None while the GPUs are shut down. Returns whether that is a change.
  bool set_cap(std::optional<Watts> cap, Seconds now);
  /// Begins a spell of each node at its speed, or with -1 ends it.
  void slow_down(const std::vector<std::pair<int, double>>& nodes, int spells, Seconds now);
  void damage(bool is_switch, int part, int faults);

  /// Alone under the pool's own cap: the length of all its work, and what one GPU draws.
  [[nodiscard]] std::pair<Seconds, Watts> estimate(int job, int gpus);
  /// The share of a serving fleet that its requests need, and 1 for any other job.
  [[nodiscard]] double load_of(int job, int gpus);
  /// How many times as long as written a known length takes here.
  [[nodiscard]] double stretch_of(int job);

  [[nodiscard]] int busy_gpus() const { return busy_gpus_; }
  /// Of all the busy GPUs, between faults.
  [[nodiscard]] Watts busy_draw(std::optional<Watts> cap);
  /// What the stops for expected faults take off that, on average.
  [[nodiscard]] Watts draw_spared(Watts cap);
  /// The most that the busy GPUs' draw differs within their steps.
  [[nodiscard]] Watts swing(Watts cap);
  /// Calls `visit(gpu, draw)` for each busy GPU.
  void each_busy_gpu(Watts cap, const std::function<void(int, Watts)>& visit);

 private:
  /// What a job of known length does under a cap.
  struct Plain {
    double stretch = 1;  // Against the GPU at its own limit.
    Watts draw;
  };

  [[nodiscard]] bool is_modelled(int job) const {
    return roster_.is_declared(job) && !pool_.jobs[job].work().known_length();
  }
  [[nodiscard]] const Plain& plain_under(Watts cap);
  [[nodiscard]] double speed_of(int job) const;
  [[nodiscard]] Watts draw_of(const Run& run, Watts cap);

  [[nodiscard]] double slowest_node_of(const Run& run) const;
  void rate(Run& run, Seconds now);
  void share_storage();

  const Scenario& pool_;
  const Roster& roster_;
  std::function<void(Run&)> changed_;
  JobRates rates_;
  std::optional<Watts> cap_;
  std::map<Watts, Plain> plain_;
  std::unordered_map<int, Run*> runs_;
  std::map<int, Run*> coupled_;                       // Those that have a step or use shared storage.
  std::multiset<std::pair<int, double>> slow_nodes_;  // With the speed of each spell.
  int busy_gpus_ = 0;
  double plain_weight_ = 0;
  bool neighbours_changed_ = false;
  bool coupling_changed_ = false;
};

}  // namespace racktwin::sim
