#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "core/arithmetic.hpp"
#include "power/it_power.hpp"
#include "sim/campaign/history.hpp"
#include "sim/result/job_summary.hpp"

namespace racktwin::sim {
namespace {

using core::Json;

/// Jobs from a log have no records, so theirs is what is left of the GPUs' energy without the idle ones'.
Joules busy_gpu_energy(const Scenario& scenario, const Campaign& campaign) {
  const Ledger& ledger = campaign.ledger;
  Joules recorded;
  for (const JobRecord& record : campaign.jobs) recorded += record.gpu_energy;
  const Seconds idle = scenario.cluster.gpus() * ledger.duration - ledger.busy_gpu_time;
  return std::max(recorded, ledger.energy[power::Use::gpus] - idle * scenario.cluster.node.gpu.power.idle);
}

Watts compute_draw(const Scenario& scenario, const Campaign& campaign, const Job& job, const JobRecord& record) {
  const topology::Node& node = scenario.cluster.node;
  const double nodes = std::ceil(1.0 * *job.gpus / node.gpus);
  const Watts draw = *job.gpus * record.mean_draw();
  Watts fabric;
  for (const auto& line : campaign.bill.lines) fabric += line.network == "compute" ? line.power : Watts{};
  return power::node_power(node, {nodes, 1.0 * *job.gpus, draw}, 1 - scenario.facility.cooling.liquid_share).total() +
         fabric * nodes / scenario.cluster.nodes;
}

/// A job's GPUs' energy is its own. All else, idle nodes included, is shared out by the GPU time that each job held.
void add_footprints(const Scenario& scenario, const Campaign& campaign, const Totals& totals,
                    std::map<int, JobFootprint>& footprints) {
  const Ledger& ledger = campaign.ledger;
  const double facility_kwh = ledger.energy.total() / kilowatt_hour;
  if (ledger.busy_gpu_time <= Seconds{} || facility_kwh <= 0) return;

  const double shared_kwh = facility_kwh - busy_gpu_energy(scenario, campaign) / kilowatt_hour;
  for (int job = 0; job < core::count_of(scenario.jobs); ++job) {
    const JobRecord& record = campaign.jobs[job];
    if (record.gpu_time == Seconds{}) continue;

    const double share = std::min(1.0, record.gpu_time / ledger.busy_gpu_time);
    const double kwh = record.gpu_energy / kilowatt_hour + share * shared_kwh;
    footprints[job] = {.energy = kwh * kilowatt_hour,
                       .carbon = totals.carbon * (kwh / facility_kwh),
                       .embodied = totals.embodied * share,
                       .cost = totals.cost.total() * share,
                       .compute_draw = compute_draw(scenario, campaign, scenario.jobs[job], record)};
  }
}

}  // namespace

void add_job_footprints(const Scenario& whole, const Campaign& run, const std::vector<Totals>& pools, Json& jobs) {
  std::map<int, JobFootprint> footprints;
  for (int pool = 0; pool < whole.pool_count(); ++pool)
    add_footprints(whole.pool(pool), run.pool(pool), pools[pool], footprints);
  for (const auto& [job, own] : footprints) jobs[job]["footprint"] = own.times(1);

  for (const auto& [job, own] : footprints) {
    if (const auto served = whole.jobs[job].terms.annex_of; served && footprints.contains(*served))
      footprints[*served].add(own);
  }
  for (const auto& [job, with_annex] : footprints) {
    const int pool = run.history->roster.entries[job].pool;
    if (const auto& step = run.pool(pool).jobs[job].step)
      whole.pool(pool).jobs[job].work().rate(*step, with_annex, jobs[job]);
  }
}

}  // namespace racktwin::sim
