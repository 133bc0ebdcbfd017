#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "power/cost.hpp"
#include "power/facility.hpp"
#include "sim/job/job.hpp"
#include "sim/sections/cluster_size.hpp"
#include "sim/sections/failures.hpp"
#include "sim/sections/known_lengths.hpp"
#include "sim/sections/operations.hpp"
#include "sim/step/step.hpp"
#include "topology/hall/floor.hpp"
#include "topology/hardware/storage.hpp"

namespace racktwin::sim {

inline constexpr int format_version = 1;

/// The `cluster` section as written.
struct ClusterSection {
  std::string name = "main";
  std::optional<int> nodes;
  ClusterSize size;  // Becomes `nodes` before a scenario is read.
  std::optional<int> wired_for;
  topology::Node node;
  std::optional<Watts> power_cap;
  std::string calibration;  // What the profile rests on; empty for the catalog alone.
};

struct Scenario {
  std::string name;
  std::optional<core::Instant> start;
  std::optional<Seconds> duration;
  std::int64_t seed = 0;
  Fidelity fidelity = Fidelity::folded;
  ClusterSection written_cluster;
  topology::Cluster cluster;
  Nccl collectives;
  power::Facility facility;
  topology::HallDesign hall;
  std::shared_ptr<const topology::Floor> floor;
  power::Economics economics;
  std::vector<Job> jobs;
  SchedulerRules scheduler;
  KnownLengths known_lengths;
  Failures failures;
  std::vector<topology::StorageTier> storage;
  WideArea wan;
  int replicas = 1;
  std::vector<PoolSection> written_pools;
  /// The scenario is pool 0 itself. Each further one has the same jobs in the same order, completed for its hardware.
  std::vector<Scenario> pools;
  std::vector<bool> hosts;  // By job: whether it can run in this pool.
  /// How many times as fast as written a known length runs here without a cap, and one of a job that names this pool.
  double speed = 1;
  double speed_of_own_jobs = 1;
  bool shares_main_site = false;  // Of a further pool: it has no `facility` of its own.

  core::ExchangeRates rates;
  std::string rates_note;                 // Which exchange rates were used; empty if none was.
  std::vector<std::string> dropped_work;  // What was asked for and cannot run here, which makes the design infeasible.
  std::vector<std::string> warnings;
  core::Node resolved;  // With every preset and default file in full, so that it runs the same anywhere.

  [[nodiscard]] Watts power_cap() const {
    return std::min(written_cluster.power_cap.value_or(cluster.node.gpu.power.limit), cluster.node.gpu.power.limit);
  }
  [[nodiscard]] core::Instant start_time() const;
  [[nodiscard]] bool has_work() const { return !jobs.empty() || scheduler.log || scheduler.arrivals; }
  [[nodiscard]] bool has_known_lengths() const;
  [[nodiscard]] int pool_count() const { return 1 + static_cast<int>(pools.size()); }
  [[nodiscard]] const Scenario& pool(int index) const { return index == 0 ? *this : pools[index - 1]; }
  /// -1 if there is none.
  [[nodiscard]] int pool_named(const std::string& pool_name) const;
  /// The pool that the job is bound to, or else the main one.
  [[nodiscard]] const Scenario& home_of(const Job& job) const { return pool(std::max(0, pool_named(job.terms.pool))); }
  /// What its figures rest on.
  [[nodiscard]] std::string calibration() const {
    return written_cluster.calibration.empty() ? "catalog" : written_cluster.calibration;
  }
};

void declare(core::Settings& settings, ClusterSection& cluster);
void declare(core::Settings& settings, Scenario& scenario);

/// The tier with this name or, for none, the first shared one; -1 if there is no such tier.
[[nodiscard]] int tier_named(const Scenario& pool, const std::string& name);

/// The file with what it extends, and then the KEY=VALUE overrides.
[[nodiscard]] core::Node load_scenario_document(const std::string& path, const std::vector<std::string>& overrides);

/// The same for a document that stands for the file `path`.
[[nodiscard]] core::Node prepare_scenario_document(core::Node own, const std::string& path,
                                                   const std::vector<std::string>& overrides);

/// The catalog's, with the document's own over them. Throws ValueError.
[[nodiscard]] core::ExchangeRates exchange_rates_of(const core::Node& document);

/// Checks everything that can be checked without simulating. All faults come in one InputError.
[[nodiscard]] Scenario resolve_scenario(core::Node document);

}  // namespace racktwin::sim
