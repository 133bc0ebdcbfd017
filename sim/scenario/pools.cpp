#include "sim/scenario/pools.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "core/arithmetic.hpp"
#include "power/gpu_power.hpp"
#include "sim/scenario/job_step.hpp"

namespace racktwin::sim {
namespace {

std::vector<int> sites_of(const Scenario& scenario, const Federation& federation) {
  std::vector<int> sites;
  for (int pool = 0; pool < scenario.pool_count(); ++pool) {
    if (federation.sites.empty() || std::ranges::count(federation.sites, scenario.pool(pool).written_cluster.name) > 0)
      sites.push_back(pool);
  }
  return sites;
}

Grounds grounds_of(const Scenario& pool, int gpus) {
  return {pool.cluster, pool.collectives, power::capped(pool.cluster.node.gpu, pool.power_cap()),
          outages_in(pool, gpus)};
}

std::vector<core::Conflict> add_annex(Scenario& scenario, int index, const Annex& annex) {
  Job job = scenario.jobs[index];
  const int home = std::max(0, scenario.pool_named(job.terms.pool));
  const int away = scenario.pool_named(annex.pool);
  if (away < 0) return {{annex.key + ".pool", "is not among the pools; name one of them, or remove it"}};
  if (away == home) return {{annex.key + ".pool", "is the job's own; remove it, and count these GPUs among the job's"}};
  if (const int size = scenario.pool(away).cluster.gpus(); annex.gpus > size)
    return {{annex.key + ".gpus", fmt::format("is more than the {} of that pool; give fewer", size)}};

  job.terms.pool = scenario.pool(home).written_cluster.name;
  Job holder = job;
  holder.name += "." + annex.key;
  holder.gpus = annex.gpus;
  holder.placement = {};
  holder.terms.pool = annex.pool;
  holder.terms.annex_of = index;

  auto found = job.work().join(grounds_of(scenario.pool(away), annex.gpus), false);
  if (found.empty()) found = holder.work().join(grounds_of(scenario.pool(home), *job.gpus), true);
  for (int pool = 0; pool < scenario.pool_count(); ++pool) {
    Scenario& each = pool == 0 ? scenario : scenario.pools[pool - 1];
    each.jobs[index] = job;
    each.hosts[index] = pool == home;
    each.jobs.push_back(holder);
    each.hosts.push_back(pool == away);
  }
  return found;
}

}  // namespace

Scenario resolve_pool(const core::Node& main, bool has_default_plant, const PoolSection& section, core::Node& written) {
  core::Node document{.kind = core::Node::Kind::map, .where = written.where};
  for (const char* key : {"seed", "fidelity", "exchange_rates", "collectives", "facility", "hall", "economics",
                          "failures", "storage", "wan"}) {
    if (const core::Node* inherited = main.find(key)) document.put(key, *inherited);
  }
  if (core::Node* hall = document.find("hall")) hall->erase("rack_table");
  if (core::Node* facility = document.find("facility")) facility->erase("outages");
  // A plant that was chosen for the main cluster's nodes may not suit these.
  if (has_default_plant) document.find("facility")->erase("cooling");
  const core::Node* facility = written.find("facility");
  const bool adds_only_outages =
      facility != nullptr && facility->children.size() == 1 && facility->find("outages") != nullptr;
  const bool shares_site = facility == nullptr || adds_only_outages;
  const auto is_own = [&](const std::string& key) {
    return key != "name" && key != "speed" && (key != "facility" || !shares_site);
  };
  for (const core::Node& own : written.children) {
    if (is_own(own.key)) document.put(own.key, own);
  }
  if (adds_only_outages) core::assign(document, "facility.outages", *facility->find("outages"));

  Scenario pool = resolve_scenario(std::move(document));
  for (const core::Node& resolved : pool.resolved.children) {
    if ((is_own(resolved.key) && written.find(resolved.key) != nullptr) || resolved.key == "fabric")
      written.put(resolved.key, resolved);
  }
  pool.name = pool.written_cluster.name = section.name;
  pool.shares_main_site = shares_site;
  return pool;
}

void set_speeds(Scenario& scenario) {
  const topology::Gpu& main = scenario.cluster.node.gpu;
  const topology::Gpu reference = scenario.known_lengths.gpu.value_or(main);
  const double capped =
      stretch_under(reference.power, scenario.known_lengths.power_cap.value_or(reference.power.limit));
  scenario.speed = scenario.speed_of_own_jobs = capped * relative_speed(main, reference);

  for (std::size_t index = 0; index < scenario.pools.size(); ++index) {
    Scenario& pool = scenario.pools[index];
    if (const auto stated = scenario.written_pools[index].speed) {
      pool.speed = pool.speed_of_own_jobs = *stated * scenario.speed;
    } else {
      pool.speed = capped * relative_speed(pool.cluster.node.gpu, reference);
    }
  }
}

std::vector<core::Conflict> complete_in_pools(Scenario& scenario, int index, core::Node& written) {
  const Job as_read = scenario.jobs[index];
  const core::Node as_written = scenario.pools.empty() ? core::Node{} : written;
  const int bound = scenario.pool_named(as_read.terms.pool);
  const auto sites = as_read.terms.federation ? sites_of(scenario, *as_read.terms.federation) : std::vector<int>{};
  const int home = sites.empty() ? std::max(bound, 0) : sites.front();
  Job& job = scenario.jobs[index];
  auto found = complete(job, written, scenario.pool(home).cluster);
  const Job at_home = job;
  for (int pool = 0; pool < scenario.pool_count() && found.empty(); ++pool) {
    Scenario& other = pool == 0 ? scenario : scenario.pools[pool - 1];
    other.jobs.resize(scenario.jobs.size());
    other.hosts.resize(scenario.jobs.size());
    other.jobs[index] = at_home;
    other.hosts[index] = pool == home;
    if (pool == home || bound >= 0 || (!sites.empty() && std::ranges::count(sites, pool) == 0)) continue;
    Job there = as_read;
    there.gpus = at_home.gpus;
    core::Node scratch = as_written;
    const auto conflicts = complete(there, scratch, other.cluster);
    for (const auto& [key, message] : sites.empty() ? std::vector<core::Conflict>{} : conflicts)
      found.push_back({key, fmt::format("at {}: {}", other.written_cluster.name, message)});
    other.hosts[index] = conflicts.empty() && (!sites.empty() || there.work().runs_on(other.cluster.node.gpu));
    if (other.hosts[index]) other.jobs[index] = there;
  }
  return found;
}

/// The first site's job keeps the job's position, and the others come after all the written ones.
void spread_federated_jobs(Scenario& scenario) {
  for (int index = 0, written = core::count_of(scenario.jobs); index < written; ++index) {
    if (!scenario.jobs[index].terms.federation) continue;
    const std::string name = scenario.jobs[index].name;
    const auto sites = sites_of(scenario, *scenario.jobs[index].terms.federation);
    std::vector<Job> members;
    for (const int site : sites) {
      Job& member = members.emplace_back(scenario.pool(site).jobs[index]);
      member.terms.federation->job = name;
      member.terms.after = scenario.jobs[index].terms.after;
      member.terms.pool = scenario.pool(site).written_cluster.name;
      member.name = fmt::format("{}@{}", name, member.terms.pool);
      member.work().share_among(core::count_of(sites));
    }
    for (int pool = 0; pool < scenario.pool_count(); ++pool) {
      Scenario& each = pool == 0 ? scenario : scenario.pools[pool - 1];
      each.jobs[index] = members.front();
      each.jobs.insert(each.jobs.end(), members.begin() + 1, members.end());
      each.hosts.resize(each.jobs.size(), true);
    }
    for (Job& follower : scenario.jobs) {
      if (std::erase(follower.terms.after, name) == 0) continue;
      for (const Job& member : members) follower.terms.after.push_back(member.name);
    }
  }
}

void add_annexes(Scenario& scenario) {
  for (int index = 0, written = core::count_of(scenario.jobs); index < written; ++index) {
    const auto annex = scenario.jobs[index].work().annex();
    if (!annex) continue;

    const auto found = add_annex(scenario, index, *annex);
    if (found.empty()) continue;
    const std::string key = fmt::format("jobs.{}.{}", index, found.front().key);
    throw core::InputError({{scenario.resolved.nearest(key).where, key, found.front().message}});
  }
}

}  // namespace racktwin::sim
