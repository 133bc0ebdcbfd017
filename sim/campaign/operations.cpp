#include "sim/campaign/operations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/spoken.hpp"
#include "sim/campaign/expected_faults.hpp"
#include "sim/scenario/pools.hpp"

namespace racktwin::sim {
namespace {

using core::count_of;
using Phase = Progress::Phase;

/// Events this close are one moment. It is above the clock's own grain for 100 years.
constexpr Seconds one_moment{1e-6};
constexpr int most_fruitless_stays = 20'000;
constexpr int most_faults = 5'000'000;
constexpr int most_faults_without_a_start = 200'000;
constexpr double most_checkpoints = 5e6;

[[noreturn]] void refuse_run(const std::string& key, const std::string& message) {
  throw core::InputError({{{}, key, message}});
}

std::vector<std::pair<int, int>> as_ranges(std::vector<int> gpus) {
  std::ranges::sort(gpus);
  std::vector<std::pair<int, int>> ranges;
  for (const int gpu : gpus) {
    if (ranges.empty() || ranges.back().second != gpu) ranges.emplace_back(gpu, gpu);
    ++ranges.back().second;
  }
  return ranges;
}

}  // namespace

Operations::Operations(const Scenario& scenario, const Variant& variant, StepCache& steps)
    : scenario_(scenario),
      variant_(variant),
      history_(Roster(scenario, variant.seed)),
      entries_(history_.roster.entries),
      scheduler_(scenario, history_.roster, *this),
      unfinished_(entries_.size()) {
  history_.records.resize(scenario.jobs.size());
  for (int pool = 0; pool < scenario.pool_count(); ++pool) {
    pools_.emplace_back(scenario.pool(pool), history_.roster, steps, variant.keep_details, [this](Run& run) {
      const Seconds due = std::min({now_ + run.progress.time_to_event(), run.next_replica_back(),
                                    run.progress.phase() == Phase::hung ? never : std::max(now_, run.pause_at)});
      if (std::exchange(run.due, due) != due && due < never) events_.emplace(due, run.job);
    });
    outages_.emplace_back(scenario.pool(pool), pool, variant.fault_seed, scheduler_, pools_.back());
  }
  for (int job = 0; job < count_of(scenario.jobs); ++job) {
    for (const auto& name : scenario.jobs[job].terms.after) {
      followers_.emplace(std::ranges::find(scenario.jobs, name, &Job::name) - scenario.jobs.begin(), job);
      ++awaited_[job];
    }
    if (!awaited_.contains(job)) arrivals_.emplace(entries_[job].submit, job);
  }
  if (entries_.size() > scenario.jobs.size())
    arrivals_.emplace(entries_[scenario.jobs.size()].submit, scenario.jobs.size());
}

int Operations::size_within(int job, int pool, int most) {
  const Entry& entry = entries_[job];
  const Scenario& in = scenario_.pool(pool);
  const bool is_declared = history_.roster.is_declared(job);
  if (is_declared && !in.hosts[job]) return 0;
  const int largest = std::min({entry.gpus, in.cluster.gpus(), most < 0 ? entry.gpus : most});
  if (largest < entry.min_gpus) return 0;
  if (!is_declared || entry.min_gpus == entry.gpus || in.jobs[job].work().known_length())
    return most < 0 ? entry.min_gpus : largest;
  const int replica = in.jobs[job].work().size_step();
  int found = 0;
  for (int gpus = largest / replica * replica; gpus >= entry.min_gpus && (found == 0 || most < 0); gpus -= replica) {
    if (gpus == entry.gpus || in.jobs[job].resized(gpus).work().runs_on(in.cluster.node.gpu)) found = gpus;
  }
  return found;
}

CheckpointPlan Operations::checkpoints_of(int job, int pool, int gpus) {
  const Scenario& in = scenario_.pool(pool);
  const Frequency drawn = core::divide_up(gpus, in.cluster.node.gpus) * outages_[pool].node_rate();
  if (!history_.roster.is_declared(job))
    return plan_checkpoints(in, scenario_.scheduler.checkpoint, nullptr, gpus, drawn);

  const Job& declared = in.jobs[job];
  const Frequency expected = expected_fault_rate(in, declared, gpus);
  CheckpointPlan plan = plan_checkpoints(in, declared.terms.checkpoint, &declared, gpus, drawn + expected);
  if (expected > Frequency{})
    plan.toll = expected_toll(in, declared,
                              {gpus, pools_[pool].estimate(job, gpus).first, pools_[pool].load_of(job, gpus)}, plan);
  return plan;
}

Seconds Operations::expected_length(int job, int pool, int gpus) {
  const auto run = entries_[job].start < never ? runs_.find(job) : runs_.end();
  Seconds length = pools_[pool].estimate(job, gpus).first * (run != runs_.end() ? run->second.progress.left() : 1);
  if (history_.roster.is_declared(job) || scenario_.scheduler.checkpoint) {
    const CheckpointPlan plan = checkpoints_of(job, pool, gpus);
    const bool writes = plan.saving.every && !plan.saving.is_in_toll;
    const double checkpoints = writes ? std::max(0.0, std::ceil(length / *plan.saving.every - 1e-9) - 1) : 0;
    length = length / plan.toll.useful_share() + checkpoints * plan.saving.snapshot.value_or(plan.write_time);
  }
  if (entries_[job].start < now_) length += scenario_.pool(pool).failures.restart;
  return std::max(length, entries_[job].limit * pools_[pool].stretch_of(job));
}

/// Refuses at once what would pass a limit only after a long simulation.
void Operations::check_extent(const Run& run) {
  const Seconds work = pools_[run.pool].estimate(run.job, run.progress.gpus()).first * run.progress.left();
  if (now_ + work > longest_run + day)
    refuse_run("jobs",
               fmt::format("the run would take at least {}, past the limit of 100 years; add GPUs or give it less work",
                           core::spoken(now_ + work)));
  if (now_ + work / run.checkpoints.toll.useful_share() > longest_run + day)
    refuse_run("failures", fmt::format("at the expected faults, {} would run past the limit of 100 years; give it "
                                       "checkpoints and spares, or set `failures: none`",
                                       history_.roster.name_of(scenario_, run.job)));
  if (run.checkpoints.saving.is_in_toll) return;
  if (const double count = work / run.checkpoints.saving.every.value_or(never); count > most_checkpoints)
    refuse_run(history_.roster.name_of(scenario_, run.job),
               fmt::format("it would write {} checkpoints, past the limit of {}; give a longer checkpoint.every",
                           core::spoken_count(count), core::spoken_count(most_checkpoints)));
}

bool Operations::is_stuck() const {
  return scheduler_.line().jobs() > 0 &&
         std::ranges::all_of(pools_, [](const RunningPool& pool) { return pool.busy_gpus() == 0; });
}

void Operations::count_fault() {
  if (is_stuck() && ++faults_while_stuck_ > most_faults_without_a_start)
    refuse_run("failures",
               "a job needs more nodes than are ever up at once; add spares or nodes, or shorten the repair");
  if (++faults_ > most_faults)
    refuse_run("failures", fmt::format("the run has more than the limit of {} faults; shorten it, or make them rarer",
                                       core::spoken_count(most_faults)));
}

void Operations::start(int job, int pool, const std::vector<int>& gpus) {
  Entry& entry = entries_[job];
  Run& run = runs_[job];
  if (entry.start == never) run.progress.record.start = entry.start = std::max(now_, entry.submit);
  entry.pool = run.pool = pool;
  run.job = job;
  run.gpus = &gpus;
  run.since = now_;
  pools_[pool].place(job, gpus);
  run.checkpoints = checkpoints_of(job, pool, count_of(gpus));
  run.stopped_replicas.clear();
  run.pause_at = never;
  if (const auto windows = windows_.find(job); windows != windows_.end() && windows->second.size() > 1)
    run.pause_at = windows->second.back().to;
  run.progress.settle(now_);
  run.progress.start(count_of(gpus), entry.start < now_ ? scenario_.pool(pool).failures.restart : Seconds{},
                     run.checkpoints.saving, run.checkpoints.toll);
  run.progress.record.checkpoint_interval = run.checkpoints.saving.every;
  run.progress.record.checkpoint_time = run.checkpoints.write_time;
  pools_[pool].add(run, now_);
  check_extent(run);
  faults_while_stuck_ = 0;
  if (count_of(gpus) <= scenario_.pool(pool).cluster.node.gpus) return;
  history_.spread += scheduler_.nodes(pool).spread(gpus);
  ++history_.wide_starts;
}

void Operations::leave(Run& run, Stay::End why) {
  if (variant_.keep_details)
    history_.stays.push_back({run.job, run.pool, count_of(*run.gpus), why, run.since, now_, as_ranges(*run.gpus)});
  run.progress.settle(now_);
  run.steps.note(nullptr, 0, now_);
  pools_[run.pool].remove(run);
  run.progress.stop();
  run.due = never;
}

void Operations::stop(int job, Stop why) {
  Run& run = runs_.at(job);
  run.progress.settle(now_);
  ++(why == Stop::preempted ? run.progress.record.preemptions : run.progress.record.resizes);
  if (why == Stop::preempted && !run.checkpoints.keeps_work) run.progress.lose_unsaved_work();
  leave(run, why == Stop::preempted ? Stay::End::preempted : Stay::End::resized);
}

void Operations::finish(Run& run) {
  const int job = run.job;
  leave(run, Stay::End::finished);
  scheduler_.release(job, now_);
  JobRecord& record = run.progress.record;
  record.submit = entries_[job].submit;
  record.end = entries_[job].end = now_;
  const StepTally::Tallied longest = run.steps.longest();
  record.step = longest.step;
  record.step_gpus = longest.gpus;
  for (std::size_t use = 0; use < record.time.by_use.size(); ++use)
    history_.gpu_time.by_use[use] += run.progress.gpu_time.by_use[use];
  history_.interruptions += record.failures;
  history_.preemptions += record.preemptions;
  history_.late += entries_[job].is_late() ? 1 : 0;
  entries_[job].failures = record.failures;
  if (now_ > record.start) entries_[job].goodput = std::min(1.0, record.time[Spent::useful] / (now_ - record.start));
  if (history_.roster.is_declared(job)) history_.records[job] = record;
  for (auto [follower, last] = followers_.equal_range(job); follower != last; ++follower) {
    Entry& next = entries_[follower->second];
    if (--awaited_[follower->second] == 0)
      arrivals_.emplace(next.submit = std::max(next.submit, now_), follower->second);
  }
  runs_.erase(job);
  windows_.erase(job);
  --unfinished_;
}

void Operations::step(Run& run) {
  run.progress.settle(now_);
  run.due = never;
  std::erase_if(run.stopped_replicas, [&](const auto& stopped) { return stopped.second <= now_ + one_moment; });
  const Progress::Event event = run.progress.advance(2 * one_moment);
  if (event == Progress::Event::finished) return finish(run);
  const bool pauses = event == Progress::Event::none && run.pause_at <= now_ + one_moment;
  if (!pauses && event != Progress::Event::detected) return pools_[run.pool].touch(run, now_);
  leave(run, pauses ? Stay::End::paused : Stay::End::failed);
  scheduler_.release(run.job, now_);
  if (!pauses) return scheduler_.submit(run.job);
  auto& windows = windows_.at(run.job);
  while (windows.size() > 1 && windows.back().to <= now_ + one_moment) windows.pop_back();
  wakeups_.emplace(windows.back().from, run.job);
}

/// A serving fleet goes on without the replicas on the struck nodes, until each has a node again and has restarted.
/// False for any other job, and for a fleet that has no replica left.
bool Operations::stop_replicas(Run& run, const Outages::Strike& strike) {
  const Scenario& in = scenario_.pool(run.pool);
  if (!history_.roster.is_declared(run.job)) return false;
  const int replica_gpus = in.jobs[run.job].work().replica_gpus();
  if (replica_gpus == 0) return false;

  for (int rank = 0; rank < count_of(*run.gpus); ++rank) {
    const auto struck = strike.nodes_back.find(in.cluster.node_of((*run.gpus)[rank]));
    if (struck == strike.nodes_back.end()) continue;
    Seconds& back = run.stopped_replicas[rank / replica_gpus];
    back = std::max(back, std::max(struck->second, now_ + in.failures.detection) + in.failures.restart);
  }
  if (count_of(run.stopped_replicas) < count_of(*run.gpus) / replica_gpus) return true;
  run.stopped_replicas.clear();
  return false;
}

void Operations::strike(int pool, const Outages::Strike& strike) {
  const Failures& failures = scenario_.pool(pool).failures;
  ++history_.fault_counts[strike.fault.kind];
  if (variant_.keep_details)
    history_.faults.push_back({strike.fault, pool, strike.jobs.empty() ? -1 : strike.jobs.front()});
  for (const int job : strike.jobs) {
    Run& run = runs_.at(job);
    if (run.progress.phase() == Phase::hung) continue;
    const bool is_announced = strike.fault.kind == FaultKind::spot;
    run.progress.settle(now_);
    ++run.progress.record.failures;
    if (stop_replicas(run, strike)) {
      pools_[pool].touch(run, now_);
      continue;
    }

    const bool saves_in_time =
        is_announced && run.checkpoints.saving.every && run.checkpoints.write_time <= failures.spot->notice;
    if (!run.checkpoints.keeps_work && !saves_in_time) run.progress.lose_unsaved_work();
    run.fruitless_stays =
        std::exchange(run.left_at_fault, run.progress.left()) > run.progress.left() ? 0 : run.fruitless_stays + 1;
    if (run.fruitless_stays > most_fruitless_stays)
      refuse_run(
          "failures",
          fmt::format("{} failed {} times in a row without saving any work; give it a checkpoint well within its "
                      "time between failures",
                      history_.roster.name_of(scenario_, job), core::grouped(most_fruitless_stays)));
    run.progress.hang(is_announced ? Seconds{} : failures.detection);
    pools_[pool].touch(run, now_);
  }
}

/// Of the pools that it can run in, it is bound to the one where its GPUs would emit or cost least.
void Operations::shift(int job) {
  Entry& entry = entries_[job];
  std::optional<ShiftPlan> best;
  for (int pool = 0, bound = entry.pool; pool < count_of(pools_); ++pool) {
    const int gpus = bound == Entry::any_pool || bound == pool ? size_within(job, pool, entry.gpus) : 0;
    if (gpus == 0) continue;
    ShiftPlan plan = plan_shift(scenario_.pool(pool).facility.grid, *variant_.shifting, scenario_.start_time(), now_,
                                entry.submit + entry.deadline, expected_length(job, pool, gpus),
                                scenario_.pool(pool).failures.restart);
    plan.cost *= gpus * pools_[pool].estimate(job, gpus).second.value();
    if (best && plan.cost >= best->cost) continue;
    best = plan;
    entry.pool = pool;
  }
  wakeups_.emplace(best->windows.front().from, job);
  if (best->windows.size() > 1) windows_[job] = {best->windows.rbegin(), best->windows.rend()};
}

void Operations::arrive(int job) {
  if (!history_.roster.is_declared(job) && job + 1 < count_of(entries_))
    arrivals_.emplace(entries_[job + 1].submit, job + 1);
  if (variant_.shifting && entries_[job].deadline < never) return shift(job);
  scheduler_.submit(job);
}

void Operations::happen(Seconds now) {
  bool reopens = scheduler_.next_reopening(now_) <= now + one_moment;
  now_ = now;
  const auto take_due = [&](Agenda& agenda, const auto& handle) {
    while (!agenda.empty() && agenda.top().first <= now + one_moment) {
      const auto [time, job] = agenda.top();
      agenda.pop();
      handle(time, job);
    }
  };
  while (std::exchange(reopens, false) || next_event() <= now + one_moment) {
    do {
      take_due(events_, [&](Seconds time, int job) {
        if (const auto run = runs_.find(job); run != runs_.end() && run->second.due == time) step(run->second);
      });
      for (int pool = 0; pool < count_of(pools_); ++pool) {
        while (outages_[pool].next_time() <= now + one_moment) {
          if (!outages_[pool].is_repair_next()) count_fault();
          if (const auto struck = outages_[pool].advance(now)) strike(pool, *struck);
        }
        pools_[pool].resolve(now);
      }
    } while (!events_.empty() && events_.top().first <= now + one_moment);
    take_due(arrivals_, [&](Seconds /*time*/, int job) { arrive(job); });
    take_due(wakeups_, [&](Seconds /*time*/, int job) { scheduler_.submit(job); });
    scheduler_.schedule(now);
    for (RunningPool& pool : pools_) pool.resolve(now);
  }
  note_state();
}

void Operations::note_state() {
  QueueState state{now_, scheduler_.line().jobs(), scheduler_.line().gpus()};
  for (int pool = 0; pool < count_of(pools_); ++pool) {
    const NodePool& nodes = scheduler_.nodes(pool);
    state.busy_gpus += pools_[pool].busy_gpus();
    state.down_gpus += nodes.down_gpus();
    state.free_gpus += nodes.occupancy().free();
    state.stranded_gpus +=
        nodes.occupancy().free() - nodes.occupancy().empty_nodes() * scenario_.pool(pool).cluster.node.gpus;
  }
  history_.pass_to(state, variant_.keep_details);
}

Seconds Operations::next_event() {
  for (; !events_.empty(); events_.pop()) {
    if (const auto run = runs_.find(events_.top().second); run != runs_.end() && run->second.due == events_.top().first)
      break;
  }
  Seconds time = scheduler_.next_reopening(now_);
  for (const Agenda* agenda : {&events_, &arrivals_, &wakeups_})
    time = agenda->empty() ? time : std::min(time, agenda->top().first);
  for (const Outages& outages : outages_) time = std::min(time, outages.next_time());
  return time;
}

History Operations::history(Seconds end) && {
  now_ = end;
  note_state();
  return std::move(history_);
}

}  // namespace racktwin::sim
