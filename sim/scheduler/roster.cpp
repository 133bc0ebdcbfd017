#include "sim/scheduler/roster.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "core/arithmetic.hpp"
#include "core/random.hpp"

namespace racktwin::sim {
namespace {

/// Of what work adds to its draw, a GPU that a job holds takes this much for staying awake. An estimate.
constexpr float awake_share = 0.25;

void apply_class(const SchedulerRules& rules, const std::string& qos, Entry& entry) {
  const auto found = std::ranges::find(rules.qos, qos, &ServiceClass::name);
  if (found == rules.qos.end()) return;
  entry.priority += found->priority;
  entry.preemptible = found->preemptible;
}

}  // namespace

Roster::Roster(const Scenario& scenario, std::uint64_t seed)
    : declared(core::count_of(scenario.jobs)), tenants(scenario.scheduler.tenants), log(scenario.scheduler.log) {
  const SchedulerRules& rules = scenario.scheduler;
  if (rules.arrivals) log = std::make_shared<workloads::JobLog>(workloads::generate_jobs(*rules.arrivals, seed));
  std::map<std::string, int> numbers;
  for (const Tenant& tenant : tenants) numbers.emplace(tenant.name, core::count_of(numbers));
  const auto tenant_of = [&](const std::string& name) {
    const auto [found, is_new] = numbers.try_emplace(name, core::count_of(tenants));
    if (is_new) tenants.push_back({name});
    return found->second;
  };
  entries.reserve(declared + (log ? log->jobs.size() : 0));
  for (const Job& job : scenario.jobs) {
    const JobTerms& terms = job.terms;
    entries.push_back({job.submit, job.work().known_length().value_or(Seconds{}), terms.time_limit.value_or(Seconds{}),
                       terms.deadline.value_or(never), terms.priority, *job.gpus, terms.min_gpus.value_or(*job.gpus),
                       tenant_of(terms.tenant), scenario.pool_named(terms.pool)});
    entries.back().names_its_pool = entries.back().pool != Entry::any_pool;
    apply_class(rules, terms.qos, entries.back());
  }
  if (!log) return;
  for (const workloads::LoggedJob& job : log->jobs) {
    const bool is_flexible = rules.shifting && core::uniform(seed, 0xF1E8, entries.size()) < rules.shifting->flexible;
    entries.push_back({job.submit, job.duration, job.limit, is_flexible ? job.duration + rules.shifting->slack : never,
                       job.priority, job.gpus, job.gpus, tenant_of(log->labels[job.tenant]),
                       scenario.pool_named(log->labels[job.pool])});
    entries.back().names_its_pool = entries.back().pool != Entry::any_pool;
    entries.back().use = awake_share + (1 - awake_share) * job.use;
    apply_class(rules, log->labels[job.qos], entries.back());
  }
}

}  // namespace racktwin::sim
