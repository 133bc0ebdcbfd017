#include "sim/scheduler/scheduler.hpp"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"

namespace racktwin::sim {
namespace {

using Verdict = WaitingLine::Verdict;

constexpr Seconds same_moment{1e-6};

/// A restart is not worth a smaller gain, short of the full size.
constexpr double least_growth = 1.125;

}  // namespace

Scheduler::Scheduler(const Scenario& scenario, Roster& roster, Jobs& jobs)
    : scenario_(scenario), roster_(roster), jobs_(jobs), line_(roster, scenario.scheduler) {
  for (int pool = 0; pool < scenario.pool_count(); ++pool)
    pools_.push_back({NodePool(scenario.pool(pool).cluster, scenario.scheduler.topology_aware)});
}

void Scheduler::hold(int job, int pool, std::vector<int> gpus, Seconds now) {
  Pool& in = pools_[pool];
  const Entry& entry = roster_.entries[job];
  in.nodes.assign(gpus, job);
  line_.charge(entry.tenant, core::count_of(gpus), now);
  if (entry.min_gpus < entry.gpus) elastic_.insert(job);
  if (can_evict(job)) evictable_.insert(entry.priority);
  Holding& holding = holdings_[job] = {pool, std::move(gpus), now};
  jobs_.start(job, pool, holding.gpus);
  if (!scenario_.scheduler.backfills()) return;
  holding.expected_end = now + jobs_.expected_length(job, pool, core::count_of(holding.gpus));
  in.releases.emplace(holding.expected_end, job);
}

void Scheduler::release(int job, Seconds now) {
  const Holding holding = std::move(holdings_.extract(job).mapped());
  Pool& in = pools_[holding.pool];
  in.nodes.assign(holding.gpus, NodePool::nobody);
  in.releases.erase({holding.expected_end, job});
  line_.charge(roster_.entries[job].tenant, -core::count_of(holding.gpus), now);
  elastic_.erase(job);
  if (can_evict(job)) evictable_.erase(evictable_.find(roster_.entries[job].priority));
  // The reservation already counts on what was to end before it.
  if (in.reservation && holding.expected_end >= in.reservation->time) in.reservation.reset();
}

void Scheduler::fail(int pool, int node, Seconds until) {
  pools_[pool].nodes.fail(node, 1);
  pools_[pool].releases.emplace(until, -1 - node);
  pools_[pool].reservation.reset();
}

void Scheduler::mend(int pool, int node, Seconds until) {
  pools_[pool].nodes.fail(node, -1);
  pools_[pool].releases.erase(pools_[pool].releases.find({until, -1 - node}));
  pools_[pool].reservation.reset();
}

bool Scheduler::has_own_placement(int job) const {
  if (!roster_.is_declared(job)) return false;
  const Placement& placement = scenario_.jobs[job].placement;
  return placement.policy != PlacementPolicy::packed || placement.gpus_per_node > 0;
}

std::vector<int> Scheduler::choose(int job, int pool, int most) {
  const NodePool& nodes = pools_[pool].nodes;
  const bool own = has_own_placement(job);
  const int gpus = jobs_.size_within(job, pool,
                                     std::min({most, line_.quota_left(roster_.entries[job].tenant),
                                               own ? nodes.occupancy().free() : nodes.occupancy().room()}));
  if (gpus == 0) return {};
  if (own) return nodes.choose(gpus, scenario_.jobs[job].placement, scenario_.seed + job);
  return nodes.choose(gpus,
                      roster_.is_declared(job) ? scenario_.pool(pool).jobs[job].grouped_placement() : Placement{});
}

bool Scheduler::try_start(int job, int pool, Seconds now) {
  auto gpus = choose(job, pool, roster_.entries[job].gpus);
  if (gpus.empty()) return false;
  pools_[pool].reservation.reset();
  hold(job, pool, std::move(gpus), now);
  return true;
}

Scheduler::Reservation& Scheduler::reserve(Pool& pool) {
  const int needed = roster_.entries[pool.first_in_line].min_gpus;
  if (pool.reservation && pool.reservation->gpus == needed) return *pool.reservation;
  Reservation& reservation = pool.reservation.emplace(Reservation{needed, {}, pool.nodes.occupancy()});
  for (const auto& [time, what] : pool.releases) {
    if (reservation.then.room() >= needed && time > reservation.time + same_moment) break;
    reservation.time = time;
    what < 0 ? reservation.then.fail(-1 - what, -1) : reservation.then.use(holdings_.at(what).gpus, -1);
  }
  return reservation;
}

bool Scheduler::try_backfill(int job, int pool, Seconds now) {
  Pool& in = pools_[pool];
  const Entry& entry = roster_.entries[job];
  // A job that names its nodes cannot be planned for by counts, so nothing goes ahead of it.
  if (entry.min_gpus > in.nodes.occupancy().room() || has_own_placement(in.first_in_line)) return false;
  const int size = jobs_.size_within(job, pool, std::min(in.nodes.occupancy().room(), line_.quota_left(entry.tenant)));
  if (size == 0) return false;
  Reservation& reservation = reserve(in);
  const bool outlasts = now + jobs_.expected_length(job, pool, size) > reservation.time + same_moment;
  if (outlasts && in.too_long.contains(size)) return false;
  auto gpus = choose(job, pool, size);
  if (gpus.empty()) return false;
  if (outlasts) {
    reservation.then.use(gpus, 1);
    if (reservation.then.room() < reservation.gpus) {
      reservation.then.use(gpus, -1);
      in.too_long.insert(size);
      return false;
    }
  }
  hold(job, pool, std::move(gpus), now);
  return true;
}

/// Elastic jobs shrink first. Then the lowest priorities are evicted, the latest to start first, and any of them that
/// turns out not to be needed stays.
bool Scheduler::make_room(int job, int pool, Seconds now) {
  const Entry& entry = roster_.entries[job];
  if (has_own_placement(job) || (elastic_.empty() && (evictable_.empty() || *evictable_.begin() >= entry.priority)))
    return false;
  struct Victim {
    bool is_evicted;
    double priority;
    Seconds newness;
    int job;
    std::vector<int> gpus;
    auto operator<=>(const Victim&) const = default;
  };
  std::vector<Victim> victims;
  for (const auto& [other, holding] : holdings_) {
    const Entry& its = roster_.entries[other];
    if (holding.pool != pool || its.priority > entry.priority) continue;
    const int least = its.min_gpus < its.gpus ? jobs_.size_within(other, pool, -1) : its.gpus;
    const auto split = holding.gpus.begin() + std::min(least, core::count_of(holding.gpus));
    if (split != holding.gpus.end())
      victims.push_back({false, its.priority, -holding.since, other, {split, holding.gpus.end()}});
    if (can_evict(other) && its.priority < entry.priority)
      victims.push_back({true, its.priority, -holding.since, other, {holding.gpus.begin(), split}});
  }
  std::sort(victims.begin(), victims.end());
  Occupancy trial = pools_[pool].nodes.occupancy();
  const int needed = jobs_.size_within(job, pool, -1);
  std::size_t taken = 0;
  while (taken < victims.size() && trial.room() < needed) trial.use(victims[taken++].gpus, -1);
  if (trial.room() < needed) return false;
  while (taken-- > 0) {
    const Victim& victim = victims[taken];
    if (!holdings_.contains(victim.job)) continue;
    trial.use(victim.gpus, 1);
    if (trial.room() >= needed) continue;
    trial.use(victim.gpus, -1);
    std::vector<int> kept = gpus_of(victim.job);
    kept.resize(kept.size() - victim.gpus.size());
    jobs_.stop(victim.job, victim.is_evicted ? Jobs::Stop::preempted : Jobs::Stop::resized);
    release(victim.job, now);
    victim.is_evicted ? submit(victim.job) : hold(victim.job, pool, std::move(kept), now);
    evicted_ = evicted_ || victim.is_evicted;
  }
  return try_start(job, pool, now);
}

bool Scheduler::meets_downtime(int job, int pool, Seconds now) {
  return std::ranges::any_of(scenario_.scheduler.downtime, [&](const Downtime& down) {
    if (down.at + down.duration <= now + same_moment) return false;
    const int gpus = jobs_.size_within(job, pool, roster_.entries[job].gpus);
    return gpus > 0 && now + jobs_.expected_length(job, pool, gpus) > down.at + same_moment;
  });
}

Seconds Scheduler::next_reopening(Seconds now) const {
  Seconds next = never;
  for (const auto& [at, duration] : scenario_.scheduler.downtime) {
    if (line_.jobs() > 0 && at + duration > now + same_moment) next = std::min(next, at + duration);
  }
  return next;
}

Verdict Scheduler::consider(int job, Seconds now) {
  const Entry& entry = roster_.entries[job];
  const bool backfills = scenario_.scheduler.backfills();
  if (const int left = line_.quota_left(entry.tenant); entry.min_gpus > left)
    return backfills && left > 0 && ++over_quota_ <= scenario_.scheduler.depth ? Verdict::pass_over
                                                                               : Verdict::stop_tenant;
  const int first = std::max(entry.pool, 0);
  const int last = entry.pool == Entry::any_pool ? core::count_of(pools_) - 1 : entry.pool;
  if (meets_downtime(job, first, now))
    return backfills && ++looked_at_ <= scenario_.scheduler.depth ? Verdict::pass_over : Verdict::stop;

  const auto is_open = [&](int pool) { return pools_[pool].first_in_line == NodePool::nobody; };
  for (int pool = first; pool <= last; ++pool) {
    if (is_open(pool) ? try_start(job, pool, now) : backfills && try_backfill(job, pool, now)) return Verdict::started;
  }
  for (int pool = first; pool <= last; ++pool) {
    if (!is_open(pool)) continue;
    const int least = jobs_.size_within(job, pool, -1);
    if (least == 0) continue;
    if (least > line_.quota_left(entry.tenant)) return Verdict::stop_tenant;
    if (make_room(job, pool, now)) return Verdict::started;
    pools_[pool].first_in_line = job;
  }
  const auto is_shut = [&](const Pool& pool) {
    return pool.first_in_line != NodePool::nobody && (!backfills || pool.nodes.occupancy().free() == 0);
  };
  if (std::ranges::all_of(pools_, is_shut) || ++looked_at_ > scenario_.scheduler.depth * core::count_of(pools_))
    return Verdict::stop;
  return entry.pool != Entry::any_pool && is_shut(pools_[entry.pool]) ? Verdict::stop_tenant : Verdict::pass_over;
}

void Scheduler::grow_elastic_jobs(Seconds now) {
  for (const int job : std::set(elastic_)) {
    const Holding& holding = holdings_.at(job);
    const Entry& entry = roster_.entries[job];
    const int pool = holding.pool;
    const int held = core::count_of(holding.gpus);
    if (held == entry.gpus || pools_[pool].first_in_line != NodePool::nobody || has_own_placement(job)) continue;
    Occupancy without = pools_[pool].nodes.occupancy();
    without.use(holding.gpus, -1);
    const int size = jobs_.size_within(job, pool, std::min(without.room(), held + line_.quota_left(entry.tenant)));
    if (size < std::min<double>(entry.gpus, held * least_growth)) continue;
    jobs_.stop(job, Jobs::Stop::resized);
    release(job, now);
    try_start(job, pool, now);
  }
}

void Scheduler::schedule(Seconds now) {
  do {
    looked_at_ = over_quota_ = 0;
    for (Pool& pool : pools_) {
      pool.first_in_line = NodePool::nobody;
      pool.too_long.clear();
    }
    if (line_.jobs() > 0) line_.offer(now, [&](int job) { return consider(job, now); });
  } while (std::exchange(evicted_, false));
  if (!elastic_.empty()) grow_elastic_jobs(now);
}

}  // namespace racktwin::sim
