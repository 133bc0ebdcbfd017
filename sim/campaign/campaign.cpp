#include "sim/campaign/campaign.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "core/random.hpp"
#include "sim/campaign/meter.hpp"
#include "sim/campaign/operations.hpp"

namespace racktwin::sim {
namespace {

/// The campaign has a clock of its own: it asks for steps as it goes, and SimGrid cannot run inside its own events.
Campaign run_variant(const Scenario& scenario, const Variant& variant, StepCache& steps, Seconds least_duration) {
  Operations operations(scenario, variant, steps);
  std::deque<Meter> meters = meters_of(scenario, operations, variant.keep_details);
  Seconds now;
  const int jobs = static_cast<int>(operations.jobs());
  int finished = -1;
  for (operations.happen(now); !operations.done() || now < least_duration - Seconds(1e-6); operations.happen(now)) {
    Seconds until = now < least_duration - Seconds(1e-6) ? least_duration : never;
    for (Meter& meter : meters) until = std::min(until, now + meter.begin(now));
    until = std::min(until, operations.next_event());
    if (until > longest_run + day) {
      const std::string remedy = operations.is_stuck()
                                     ? "a job waits for nodes that are down, so add spares or shorten the repair"
                                     : "add GPUs, or give it less work or fewer failures";
      throw core::InputError({{{}, "jobs", "the run goes past the limit of 100 years; " + remedy}});
    }
    for (Meter& meter : meters) meter.pass(until - now);
    now = until;
    if (!steps.progress || operations.finished() == finished || operations.done()) continue;
    finished = operations.finished();
    steps.progress(finished, jobs);
  }
  if (steps.progress && finished >= 0) steps.progress(jobs, jobs);
  const auto history = std::make_shared<const History>(std::move(operations).history(now));
  Campaign whole;
  whole.pools.resize(scenario.pools.size());
  for (Meter& meter : meters) std::move(meter).close(whole);
  for (int pool = 0; pool < scenario.pool_count(); ++pool) {
    Campaign& part = pool == 0 ? whole : whole.pools[pool - 1];
    for (std::size_t job = 0; job < scenario.jobs.size(); ++job)
      part.jobs.push_back(history->roster.entries[job].pool == pool ? history->records[job] : JobRecord{});
  }
  whole.history = history;
  return whole;
}

RunDigest digest_of(const Campaign& campaign) {
  RunDigest totals{.carbon = campaign.ledger.carbon, .energy_cost = campaign.ledger.energy_cost};
  for (const Campaign& pool : campaign.pools) {
    totals.carbon += pool.ledger.carbon;
    totals.energy_cost += pool.ledger.energy_cost;
  }
  const History& history = *campaign.history;
  for (const Entry& entry : history.roster.entries) {
    totals.last_end = std::max(totals.last_end, entry.end);
    totals.mean_turnaround += (entry.end - entry.submit) / static_cast<double>(history.roster.entries.size());
  }
  totals.late = history.late;
  totals.interruptions = history.interruptions;
  totals.goodput = history.goodput();
  return totals;
}

Variant variant_of(const Scenario& scenario, bool keep_details = false) {
  return {.seed = static_cast<std::uint64_t>(scenario.seed),
          .fault_seed = static_cast<std::uint64_t>(scenario.failures.seed.value_or(scenario.seed)),
          .shifting = scenario.scheduler.shifting,
          .keep_details = keep_details};
}

/// Each is accounted over the same time, so that none saves by leaving the cluster's idle hours out.
std::vector<RunDigest> shifting_compared(const Scenario& scenario, StepCache& steps, Seconds duration) {
  std::array<Variant, 3> variants;
  variants.fill(variant_of(scenario));
  variants[0].shifting.reset();
  variants[1].shifting->forecast = Foresight::perfect;
  variants[2].shifting->forecast = Foresight::naive;
  for (;;) {
    std::vector<RunDigest> compared;
    compared.reserve(variants.size());
    for (const Variant& variant : variants)
      compared.push_back(digest_of(run_variant(scenario, variant, steps, duration)));
    const Seconds longest = std::ranges::max(compared, {}, &RunDigest::last_end).last_end;
    if (longest <= duration + Seconds(1)) return compared;
    duration = longest;
  }
}

}  // namespace

Campaign run_campaign(const Scenario& scenario, bool keep_details) {
  StepCache steps;
  return run_campaign(scenario, keep_details, steps);
}

Campaign run_campaign(const Scenario& scenario, bool keep_details, StepCache& steps) {
  steps.whole = &scenario;
  const Variant first = variant_of(scenario, keep_details);
  const Seconds least = scenario.duration.value_or(scenario.has_work() ? Seconds{} : day);
  Campaign campaign = run_variant(scenario, first, steps, least);
  if (scenario.scheduler.shifting) campaign.shifting = shifting_compared(scenario, steps, campaign.ledger.duration);
  if (scenario.replicas > 1) campaign.replicas.push_back(digest_of(campaign));
  for (int replica = 1; replica < scenario.replicas; ++replica) {
    const Variant other{core::hash(first.seed, replica), core::hash(first.fault_seed, replica), first.shifting};
    campaign.replicas.push_back(digest_of(run_variant(scenario, other, steps, {})));
  }
  return campaign;
}

double utilization(const Scenario& scenario, const Campaign& campaign) {
  const Ledger& ledger = campaign.ledger;
  return ledger.duration > Seconds{} ? std::min(1.0, ledger.busy_gpu_time / (scenario.cluster.gpus() * ledger.duration))
                                     : 0;
}

}  // namespace racktwin::sim
