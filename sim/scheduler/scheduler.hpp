#pragma once

#include <optional>
#include <set>
#include <unordered_map>
#include <utility>
#include <vector>

#include "sim/scheduler/node_pool.hpp"
#include "sim/scheduler/waiting_line.hpp"

namespace racktwin::sim {

/// What the scheduler asks about jobs, and tells whoever runs them.
class Jobs {
 public:
  virtual ~Jobs() = default;

  /// The most GPUs, up to `most`, that the job can use in the pool; 0 for none. With -1, the fewest.
  [[nodiscard]] virtual int size_within(int job, int pool, int most) = 0;
  /// No less than it will take from now, if nothing goes wrong.
  [[nodiscard]] virtual Seconds expected_length(int job, int pool, int gpus) = 0;

  enum class Stop { preempted, resized };
  virtual void start(int job, int pool, const std::vector<int>& gpus) = 0;
  virtual void stop(int job, Stop why) = 0;
};

/// Decides which waiting job gets which GPUs. It keeps no clock.
class Scheduler {
 public:
  Scheduler(const Scenario& scenario, Roster& roster, Jobs& jobs);

  void submit(int job) { line_.add(job); }
  void release(int job, Seconds now);
  /// Backfill counts on the node from `until`, when `mend` must be called.
  void fail(int pool, int node, Seconds until);
  void mend(int pool, int node, Seconds until);

  /// Starts what can start, evicting and resizing others where the rules allow.
  void schedule(Seconds now);
  /// The next end of a downtime, if any job waits.
  [[nodiscard]] Seconds next_reopening(Seconds now) const;

  [[nodiscard]] const NodePool& nodes(int pool) const { return pools_[pool].nodes; }
  [[nodiscard]] const WaitingLine& line() const { return line_; }
  [[nodiscard]] const std::vector<int>& gpus_of(int job) const { return holdings_.at(job).gpus; }

 private:
  struct Holding {
    int pool = 0;
    std::vector<int> gpus;
    Seconds since;
    Seconds expected_end;
  };
  /// When the first in line will fit, and the pool as it will be then.
  struct Reservation {
    int gpus = 0;
    Seconds time;
    Occupancy then;
  };
  struct Pool {
    NodePool nodes;
    /// Expected ends of jobs, and repairs under minus one minus their node.
    std::multiset<std::pair<Seconds, int>> releases;
    std::optional<Reservation> reservation;
    int first_in_line = NodePool::nobody;  // In this pass.
    std::set<int> too_long;                // Sizes that, in this pass, would delay it.
  };

  WaitingLine::Verdict consider(int job, Seconds now);
  [[nodiscard]] bool can_evict(int job) const {
    return scenario_.scheduler.preemption && roster_.entries[job].preemptible;
  }
  [[nodiscard]] bool meets_downtime(int job, int pool, Seconds now);
  [[nodiscard]] bool has_own_placement(int job) const;
  [[nodiscard]] std::vector<int> choose(int job, int pool, int most);
  bool try_start(int job, int pool, Seconds now);
  bool try_backfill(int job, int pool, Seconds now);
  bool make_room(int job, int pool, Seconds now);
  Reservation& reserve(Pool& pool);
  void hold(int job, int pool, std::vector<int> gpus, Seconds now);
  void grow_elastic_jobs(Seconds now);

  const Scenario& scenario_;
  Roster& roster_;
  Jobs& jobs_;
  WaitingLine line_;
  std::vector<Pool> pools_;
  std::unordered_map<int, Holding> holdings_;
  std::set<int> elastic_;            // That are running.
  std::multiset<double> evictable_;  // The priorities of the running jobs that can be.
  int looked_at_ = 0;                // Jobs passed over in this pass, for want of room
  int over_quota_ = 0;               // and of quota.
  bool evicted_ = false;
};

}  // namespace racktwin::sim
