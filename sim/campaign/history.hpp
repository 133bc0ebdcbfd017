#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "sim/campaign/fault_source.hpp"
#include "sim/campaign/job_record.hpp"
#include "sim/scheduler/roster.hpp"

namespace racktwin::sim {

/// An unbroken time in which a job holds GPUs.
struct Stay {
  enum class End { finished, failed, preempted, resized, paused };

  int job = 0;
  int pool = 0;
  int gpus = 0;
  End end = End::finished;
  Seconds from;
  Seconds to;
  std::vector<std::pair<int, int>> ranges;  // Of its GPUs, each from the first to one past the last.
};

struct QueueState {
  Seconds time;
  int waiting_jobs = 0;
  std::int64_t waiting_gpus = 0;
  int busy_gpus = 0;
  int down_gpus = 0;
  int free_gpus = 0;
  int stranded_gpus = 0;  // Free, on nodes that are partly in use.
};

struct FaultRecord {
  FaultEvent fault;
  int pool = 0;
  int job = -1;  // The first that it stopped.
};

/// What the scheduler and the faults did, over all pools.
struct History {
  explicit History(Roster jobs) : roster(std::move(jobs)) {}

  /// Books the state that held until now.
  void pass_to(const QueueState& state, bool keep);

  /// The useful share of the GPU time that jobs held.
  [[nodiscard]] double goodput() const;

  Roster roster;
  std::vector<JobRecord> records;  // Of the declared jobs.
  TimeBook gpu_time;
  int interruptions = 0;
  int preemptions = 0;
  int late = 0;
  std::map<FaultKind, int> fault_counts;
  Seconds free_time, stranded_time, down_time, idle_while_waiting;  // In GPU time.
  double spread = 0;    // Summed over the starts of jobs with several nodes,
  int wide_starts = 0;  // which are this many.
  QueueState last;
  /// These three are kept only with the run's details.
  std::vector<Stay> stays;
  std::vector<QueueState> states;
  std::vector<FaultRecord> faults;
};

}  // namespace racktwin::sim
