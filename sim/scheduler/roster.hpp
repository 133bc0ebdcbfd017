#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include "sim/scenario/scenario.hpp"

namespace racktwin::sim {

inline constexpr Seconds never{std::numeric_limits<double>::infinity()};

/// What the scheduler knows of a job, and what became of it.
struct Entry {
  static constexpr int any_pool = -1;

  Seconds submit;
  Seconds length;  // Of a job of known length, on all of its GPUs in the main pool.
  Seconds limit;
  Seconds deadline = never;  // After its submission.
  double priority = 0;
  int gpus = 0;
  int min_gpus = 0;
  int tenant = 0;
  int pool = any_pool;  // Where it must run, which is where it first ran.
  bool preemptible = true;
  Seconds start = never;
  Seconds end;
  double goodput = 1;
  int failures = 0;
  bool names_its_pool = false;
  float use = 1;  // Of a logged job.

  [[nodiscard]] bool is_late() const { return end > submit + deadline + Seconds(1); }
};

/// All of a run's jobs: first the scenario's own, in their order, and then the logged or synthetic ones.
struct Roster {
  Roster(const Scenario& scenario, std::uint64_t seed);

  [[nodiscard]] bool is_declared(int job) const { return job < declared; }
  [[nodiscard]] const workloads::LoggedJob& logged(int job) const { return log->jobs[job - declared]; }

  [[nodiscard]] const std::string& name_of(const Scenario& scenario, int job) const {
    return is_declared(job) ? scenario.jobs[job].name : logged(job).name;
  }

  std::vector<Entry> entries;
  int declared = 0;
  std::vector<Tenant> tenants;
  std::shared_ptr<const workloads::JobLog> log;
};

}  // namespace racktwin::sim
