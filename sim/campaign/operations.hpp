#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <queue>
#include <unordered_map>
#include <utility>
#include <vector>

#include "sim/campaign/history.hpp"
#include "sim/campaign/outages.hpp"
#include "sim/scheduler/shifting.hpp"

namespace racktwin::sim {

/// What makes one campaign of a scenario differ from another.
struct Variant {
  std::uint64_t seed = 0;  // Of arrivals.
  std::uint64_t fault_seed = 0;
  std::optional<Shifting> shifting;
  bool keep_details = false;
};

/// The jobs of a run, from submission through starts, faults and restarts to their ends.
class Operations : private Jobs {
 public:
  Operations(const Scenario& scenario, const Variant& variant, StepCache& steps);

  /// Does all that is due.
  void happen(Seconds now);
  [[nodiscard]] Seconds next_event();
  [[nodiscard]] std::size_t jobs() const { return entries_.size(); }
  [[nodiscard]] bool done() const { return unfinished_ == 0; }
  [[nodiscard]] int finished() const { return static_cast<int>(entries_.size() - unfinished_); }
  /// Jobs wait, and none runs.
  [[nodiscard]] bool is_stuck() const;
  [[nodiscard]] RunningPool& pool(int index) { return pools_[index]; }
  [[nodiscard]] History history(Seconds end) &&;

 private:
  using Timed = std::pair<Seconds, int>;
  using Agenda = std::priority_queue<Timed, std::vector<Timed>, std::greater<>>;

  int size_within(int job, int pool, int most) override;
  Seconds expected_length(int job, int pool, int gpus) override;
  void start(int job, int pool, const std::vector<int>& gpus) override;
  void stop(int job, Stop why) override;

  [[nodiscard]] CheckpointPlan checkpoints_of(int job, int pool, int gpus);
  void check_extent(const Run& run);
  void count_fault();
  void arrive(int job);
  void shift(int job);
  void step(Run& run);
  bool stop_replicas(Run& run, const Outages::Strike& strike);
  void strike(int pool, const Outages::Strike& strike);
  void leave(Run& run, Stay::End why);
  void finish(Run& run);
  void note_state();

  const Scenario& scenario_;
  Variant variant_;
  History history_;
  std::vector<Entry>& entries_;
  Scheduler scheduler_;
  std::deque<RunningPool> pools_;
  std::deque<Outages> outages_;
  std::unordered_map<int, Run> runs_;
  Agenda events_;    // Of running jobs. One that no longer matches its job's `due` is stale.
  Agenda arrivals_;  // The declared jobs, and the log's next one.
  Agenda wakeups_;   // Of jobs that wait for their window.
  std::unordered_map<int, std::vector<Window>> windows_;  // Latest first.
  std::multimap<int, int> followers_;
  std::map<int, int> awaited_;
  Seconds now_;
  std::size_t unfinished_;
  int faults_ = 0;
  int faults_while_stuck_ = 0;  // Since the last start.
};

}  // namespace racktwin::sim
