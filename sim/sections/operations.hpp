#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/sections/job_terms.hpp"
#include "workloads/jobs/arrivals.hpp"

namespace racktwin::sim {

/// The `scheduler`, `wan` and `pools` sections.

enum class Policy { fifo, backfill };
inline core::Names names(Policy /*unused*/) { return {"fifo", "backfill"}; }

enum class Signal { carbon, price };
inline core::Names names(Signal /*unused*/) { return {"carbon", "price"}; }

enum class Foresight { perfect, naive };
inline core::Names names(Foresight /*unused*/) { return {"perfect", "naive"}; }

struct Tenant {
  std::string name;
  double share = 1;
  std::optional<int> quota;
};

struct ServiceClass {
  std::string name;
  double priority = 0;
  bool preemptible = true;
};

struct Shifting {
  Signal follow = Signal::carbon;
  Foresight forecast = Foresight::perfect;
  bool pause = false;
  double flexible = 0;
  Seconds slack = day;
};

struct Downtime {
  Seconds at;
  Seconds duration;
};

struct SchedulerRules {
  std::optional<Policy> policy;
  int depth = 500;
  bool topology_aware = false;
  bool preemption = false;
  bool fair_share = false;
  Seconds half_life = 7 * day;
  std::vector<Tenant> tenants;
  std::vector<ServiceClass> qos;
  std::vector<Downtime> downtime;
  std::optional<workloads::JobLogSource> job_log;
  std::optional<workloads::JobArrivals> arrivals;
  std::optional<Checkpoint> checkpoint;
  std::optional<Shifting> shifting;
  std::shared_ptr<const workloads::JobLog> log;  // Read and sized when the scenario is resolved.

  [[nodiscard]] bool backfills() const {
    return policy.value_or(job_log || arrivals ? Policy::backfill : Policy::fifo) == Policy::backfill;
  }
};

/// A site's link to the others.
struct WideArea {
  Bandwidth bandwidth = 10 * gigabit_per_second;
  Seconds round_trip{0.05};
};

/// An entry of `pools`. Its other sections are read as a scenario's.
struct PoolSection {
  std::string name;
  std::optional<double> speed;
};

void declare(core::Settings& settings, Tenant& tenant);
void declare(core::Settings& settings, ServiceClass& qos);
void declare(core::Settings& settings, Downtime& downtime);
void declare(core::Settings& settings, Shifting& shifting);
void declare(core::Settings& settings, SchedulerRules& rules);
void declare(core::Settings& settings, WideArea& link);
void declare(core::Settings& settings, PoolSection& pool);

}  // namespace racktwin::sim
