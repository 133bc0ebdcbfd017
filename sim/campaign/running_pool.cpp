#include "sim/campaign/running_pool.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "power/gpu_power.hpp"

namespace racktwin::sim {

Seconds Run::next_replica_back() const {
  Seconds next = never;
  for (const auto& [replica, back] : stopped_replicas) next = std::min(next, back);
  return next;
}

RunningPool::RunningPool(const Scenario& pool, const Roster& roster, StepCache& steps, bool keep_timelines,
                         std::function<void(Run&)> changed)
    : pool_(pool),
      roster_(roster),
      changed_(std::move(changed)),
      rates_(pool, steps, keep_timelines),
      cap_(pool.power_cap()) {}

const RunningPool::Plain& RunningPool::plain_under(Watts cap) {
  const auto [found, is_new] = plain_.try_emplace(cap);
  const auto& gpu = pool_.cluster.node.gpu.power;
  if (is_new) found->second = {stretch_under(gpu, cap), power::mean_draw(gpu, power::training_duty, cap)};
  return found->second;
}

double RunningPool::speed_of(int job) const {
  return roster_.entries[job].names_its_pool ? pool_.speed_of_own_jobs : pool_.speed;
}

double RunningPool::stretch_of(int job) {
  return is_modelled(job) ? 1 : plain_under(pool_.power_cap()).stretch / speed_of(job);
}

double RunningPool::load_of(int job, int gpus) {
  return is_modelled(job) ? std::min(1.0, rates_.estimate(job, gpus).step->offered_load) : 1;
}

std::pair<Seconds, Watts> RunningPool::estimate(int job, int gpus) {
  if (is_modelled(job)) {
    const JobRates::Rate rate = rates_.estimate(job, gpus);
    return {rate.length, rate.draw};
  }
  const Entry& entry = roster_.entries[job];
  return {entry.length * (1.0 * entry.gpus / gpus) * stretch_of(job), plain_under(pool_.power_cap()).draw};
}

void RunningPool::place(int job, const std::vector<int>& gpus) {
  if (!is_modelled(job)) return;
  rates_.add(job, gpus);
  neighbours_changed_ = true;
}

void RunningPool::add(Run& run, Seconds now) {
  runs_[run.job] = &run;
  busy_gpus_ += core::count_of(*run.gpus);

  if (is_modelled(run.job) || run.checkpoints.flow.tier >= 0) coupled_[run.job] = &run;
  touch(run, now);
}

void RunningPool::remove(Run& run) {
  runs_.erase(run.job);
  busy_gpus_ -= core::count_of(*run.gpus);
  if (!is_modelled(run.job)) plain_weight_ -= run.weight;
  if (runs_.empty()) plain_weight_ = 0;
  run.weight = 0;
  if (coupled_.erase(run.job) == 0) return;
  coupling_changed_ = true;
  neighbours_changed_ = neighbours_changed_ || is_modelled(run.job);
  rates_.remove(run.job);
}

void RunningPool::touch(Run& run, Seconds now) {
  const bool is_coupled = coupled_.contains(run.job);
  coupling_changed_ = coupling_changed_ || is_coupled;
  if (!is_coupled || !neighbours_changed_) rate(run, now);
}

void RunningPool::rate(Run& run, Seconds now) {
  run.progress.settle(now);
  const Watts cap = cap_.value_or(pool_.power_cap());
  Speed speed{.fed = run.loading.fed * run.loading.flow.granted,
              .write_time = run.checkpoints.write_time / run.checkpoints.flow.granted,
              .draw = draw_of(run, cap),
              .idle = pool_.cluster.node.gpu.power.idle,
              .overheated = !cap_};
  if (is_modelled(run.job)) {
    const JobRates::Rate& solved = rates_.at(run.job, cap);
    speed.length = solved.length;
    speed.healthy = rates_.kept_pace(run.job);
    if (!solved.step->load.empty()) speed.parts = core::count_of(solved.step->load);
    run.steps.note(solved.step, run.progress.gpus(), now);
  } else {
    const Entry& entry = roster_.entries[run.job];
    speed.length = entry.length * (plain_under(cap).stretch / speed_of(run.job) * entry.gpus / run.progress.gpus());
  }
  if (!run.stopped_replicas.empty()) {
    const double stopped =
        1.0 * core::count_of(run.stopped_replicas) * pool_.jobs[run.job].work().replica_gpus() / run.progress.gpus();
    speed.healthy *= std::min(1.0, (1 - stopped) / load_of(run.job, run.progress.gpus()));
  }
  speed.healthy *= slowest_node_of(run);
  run.progress.speed = speed;
  const double weight = run.progress.gpus() * run.progress.activity() * roster_.entries[run.job].use;
  if (!is_modelled(run.job)) plain_weight_ += weight - run.weight;
  run.weight = weight;
  changed_(run);
}

/// A tier in the nodes is shared only by the flows of one job.
void RunningPool::share_storage() {
  std::map<std::pair<int, int>, std::vector<StorageFlow*>> tiers;
  for (const auto& [job, run] : coupled_) {
    if (is_modelled(job) && pool_.jobs[job].terms.data)
      run->loading = plan_loading(pool_, pool_.jobs[job], run->progress.gpus(),
                                  rates_.at(job, cap_.value_or(pool_.power_cap())).step->time);
    for (const auto& [flow, is_active] :
         {std::pair{&run->loading.flow, run->progress.phase() == Progress::Phase::working},
          {&run->checkpoints.flow, run->progress.is_writing()}}) {
      if (is_active && flow->tier >= 0)
        tiers[{flow->tier, pool_.storage[flow->tier].scope == topology::StorageScope::node ? job : -1}].push_back(flow);
    }
  }
  for (auto& [tier, flows] : tiers) share_tier(std::move(flows));
}

void RunningPool::resolve(Seconds now) {
  if (std::exchange(neighbours_changed_, false)) rates_.update_neighbours();
  if (!std::exchange(coupling_changed_, false)) return;
  share_storage();
  for (const auto& [job, run] : coupled_) rate(*run, now);
}

bool RunningPool::set_cap(std::optional<Watts> cap, Seconds now) {
  if (std::exchange(cap_, cap) == cap) return false;
  share_storage();
  for (const auto& [job, run] : runs_) rate(*run, now);
  return true;
}

double RunningPool::slowest_node_of(const Run& run) const {
  double slowest = 1;
  if (slow_nodes_.empty()) return slowest;
  for (const int gpu : *run.gpus) {
    const int node = pool_.cluster.node_of(gpu);
    const auto spell = slow_nodes_.lower_bound({node, 0});
    if (spell != slow_nodes_.end() && spell->first == node) slowest = std::min(slowest, spell->second);
  }
  return slowest;
}

void RunningPool::slow_down(const std::vector<std::pair<int, double>>& nodes, int spells, Seconds now) {
  std::set<int> changed;
  for (const auto& spell : nodes) {
    changed.insert(spell.first);
    if (spells > 0) slow_nodes_.insert(spell);
    if (spells < 0) slow_nodes_.extract(spell);
  }

  const auto is_changed = [&](int gpu) { return changed.contains(pool_.cluster.node_of(gpu)); };
  for (const auto& [job, run] : runs_) {
    if (std::ranges::any_of(*run->gpus, is_changed)) touch(*run, now);
  }
}

void RunningPool::damage(bool is_switch, int part, int faults) {
  rates_.damage(is_switch, part, faults);
  coupling_changed_ = true;
}

Watts RunningPool::draw_of(const Run& run, Watts cap) {
  const Watts idle = pool_.cluster.node.gpu.power.idle;
  if (!is_modelled(run.job)) return idle + roster_.entries[run.job].use * (plain_under(cap).draw - idle);

  const JobRates::Rate& solved = rates_.at(run.job, cap);
  const std::vector<double>& load = solved.step->load;
  if (load.empty()) return solved.draw;
  return idle + load[run.progress.part_of(core::count_of(load))] * (solved.draw - idle);
}

Watts RunningPool::busy_draw(std::optional<Watts> cap) {
  const Watts idle = pool_.cluster.node.gpu.power.idle;
  if (!cap) return busy_gpus_ * idle;
  Watts draw = busy_gpus_ * idle + plain_weight_ * (plain_under(*cap).draw - idle);
  for (const auto& [job, run] : coupled_) {
    if (is_modelled(job)) draw += run->weight * (draw_of(*run, *cap) - idle);
  }
  return draw;
}

Watts RunningPool::draw_spared(Watts cap) {
  Watts spared;
  for (const auto& [job, run] : coupled_) {
    const double stopped_gpus = run->progress.gpus() * (run->progress.activity() - run->progress.mean_activity());
    if (stopped_gpus > 0) spared += stopped_gpus * (draw_of(*run, cap) - pool_.cluster.node.gpu.power.idle);
  }
  return spared;
}

Watts RunningPool::swing(Watts cap) {
  const auto& gpu = pool_.cluster.node.gpu.power;
  Watts total;
  for (const auto& [job, run] : coupled_) {
    if (!is_modelled(job)) continue;
    const auto& step = rates_.at(job, cap).step;
    total +=
        run->weight * (step->busiest - step->quietest) * (power::draw_under(gpu, gpu.compute_share, cap) - gpu.idle);
  }
  return total;
}

void RunningPool::each_busy_gpu(Watts cap, const std::function<void(int, Watts)>& visit) {
  const Watts idle = pool_.cluster.node.gpu.power.idle;
  for (const auto& [job, run] : runs_) {
    const Watts draw = idle + run->progress.activity() * (draw_of(*run, cap) - idle);
    for (const int gpu : *run->gpus) visit(gpu, draw);
  }
}

void StepTally::note(std::shared_ptr<const StepOutcome> step, int gpus, Seconds now) {
  if (current_.step) {
    auto entry = std::ranges::find(steps_, current_.step, &Tallied::step);
    if (entry == steps_.end()) entry = steps_.insert(entry, current_);
    entry->time += now - since_;
  }
  current_ = {std::move(step), gpus};
  since_ = now;
}

StepTally::Tallied StepTally::longest() const {
  return steps_.empty() ? Tallied{} : *std::ranges::max_element(steps_, {}, &Tallied::time);
}

}  // namespace racktwin::sim
