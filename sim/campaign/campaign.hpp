#pragma once

#include "sim/campaign/job_record.hpp"
#include "sim/campaign/ledger.hpp"
#include "sim/campaign/step_cache.hpp"
#include "topology/hall/floor.hpp"

namespace racktwin::sim {

struct History;

/// A run in a few figures, over all its pools.
struct RunDigest {
  Seconds last_end;
  Seconds mean_turnaround;
  Kilograms carbon;
  Dollars energy_cost;
  double goodput = 1;
  int interruptions = 0;
  int late = 0;
};

/// All the pools behind one meter.
struct SiteTotals {
  int pool = 0;  // Whose `facility` describes the site.
  Watts peak;
  Watts design;  // Above the site's limit only if no cap can keep to it.
};

/// A whole run, from the first job's submission to the last one's end.
struct Campaign {
  topology::Bill bill;
  Watts capacity;  // The IT load that the plant is built for.
  Watts design;    // At the meter, with every node at its most, on the hottest hour.
  Watts idle;      // At the meter, with no job, in the first hour's weather.
  Ledger ledger;
  std::vector<JobRecord> jobs;
  std::vector<Watts> racks;               // The node racks' loads when the IT load is at its highest.
  std::vector<Kelvin> rack_temperatures;  // And their hottest GPUs then.
  Watts swing;
  Watts lowest_cap;
  Seconds held_by_site;  // Time in which the site's limit lowered the cap,
  Seconds held_by_heat;  // and heat did,
  Seconds shut_down;     // and heat stopped the GPUs.
  std::vector<Interval> intervals;
  /// All of the above is of one pool, and `jobs` has empty records for those that ran in another. The rest is the whole
  /// run's.
  std::vector<Campaign> pools;
  std::vector<SiteTotals> sites;
  std::shared_ptr<const History> history;
  std::vector<RunDigest> shifting;  // Without it, with a perfect forecast and with a naive one.
  std::vector<RunDigest> replicas;

  [[nodiscard]] const Campaign& pool(int index) const { return index == 0 ? *this : pools[index - 1]; }
};

/// With `keep_details` it also keeps every interval and the steps' timelines.
[[nodiscard]] Campaign run_campaign(const Scenario& scenario, bool keep_details);
[[nodiscard]] Campaign run_campaign(const Scenario& scenario, bool keep_details, StepCache& steps);

/// Allocated GPU time over all GPU time.
[[nodiscard]] double utilization(const Scenario& scenario, const Campaign& campaign);

}  // namespace racktwin::sim
