#include "sim/campaign/queue.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <memory>
#include <tuple>
#include <utility>

#include "core/arithmetic.hpp"
#include "core/random.hpp"

namespace racktwin::sim {
namespace {

constexpr Seconds never{std::numeric_limits<double>::infinity()};

/// How much longer training takes under `cap` than at the GPU's own limit.
double stretch(const topology::GpuPower& gpu, Watts cap) {
  const power::Duty duty = power::training_duty;
  return 1 + duty.compute * (1 / power::clock_under(gpu, gpu.compute_share, cap) - 1) +
         duty.memory * (1 / power::clock_under(gpu, gpu.memory_share, cap) - 1);
}

}  // namespace

Queue::Queue(const Scenario& scenario, bool keep_timelines, StepCache& steps)
    : scenario_(scenario),
      keep_timelines_(keep_timelines),
      steps_(steps),
      order_(core::sequence(core::count_of(scenario.jobs))),
      taken_(scenario.cluster.gpus()),
      records_(scenario.jobs.size()) {
  std::ranges::stable_sort(order_, {}, [&](int job) { return scenario.jobs[job].submit; });
}

void Queue::admit(Seconds now) {
  for (; !head_is_blocked_ && next_ < order_.size() && scenario_.jobs[order_[next_]].submit <= now + Seconds(1e-6);
       ++next_) {
    const Job& job = scenario_.jobs[order_[next_]];
    auto gpus = place(*job.gpus, job.placement, scenario_.cluster, taken_, scenario_.seed + order_[next_]);
    head_is_blocked_ = gpus.empty();
    if (head_is_blocked_) break;
    for (const int gpu : gpus) taken_[gpu] = true;
    running_.push_back({order_[next_], std::move(gpus)});
    records_[order_[next_]].start = std::max(now, job.submit);
    changed_ = true;
  }
  if (std::exchange(changed_, false)) update_neighbours();
}

/// Each job sees the mean load that the others put on its links when they run alone.
void Queue::update_neighbours() {
  Background all;
  for (Active& active : running_) {
    const Job& job = scenario_.jobs[active.job];
    if (job.duration) continue;
    if (!active.alone) {
      active.alone = steps_.alone(scenario_, active.job, active.gpus, scenario_.power_cap(), keep_timelines_);
    }
    if (running_.size() == 1) break;
    for (const LinkLoad& link : active.alone->links)
      all[link.link] = {all[link.link].load + link.load, all[link.link].jobs + 1};
  }
  for (Active& active : running_) {
    if (!active.alone) continue;
    Background background;
    for (const LinkLoad& link : active.alone->links) {
      if (const auto shared = all.find(link.link); shared != all.end() && shared->second.jobs > 1) {
        background[link.link] = {shared->second.load - link.load, shared->second.jobs - 1};
      }
    }
    if (!background.empty() || !active.background.empty()) active.rates.clear();
    active.background = std::move(background);
  }
}

Queue::Rate& Queue::rate_of(Active& active, Watts cap) {
  if (const auto known = active.rates.find(cap); known != active.rates.end()) return known->second;
  const Job& job = scenario_.jobs[active.job];
  const auto& gpu = scenario_.cluster.node.gpu.power;
  if (job.duration) {
    // Its length is as given under the scenario's own cap.
    const Seconds length = *job.duration * (stretch(gpu, cap) / stretch(gpu, scenario_.power_cap()));
    return active.rates[cap] = {nullptr, Frequency(1 / length.value()),
                                power::mean_draw(gpu, power::training_duty, cap)};
  }
  const auto step = cap == scenario_.power_cap() && active.background.empty()
                        ? active.alone
                        : std::make_shared<StepOutcome>(
                              simulate_job_step(scenario_, job, active.gpus, cap, active.background, keep_timelines_));
  return active.rates[cap] = {step, Frequency(1 / (step->time * job.step_count()).value()),
                              power::mean_draw(gpu, duty_of(*step), cap)};
}

void Queue::advance(Seconds now, Seconds time, std::optional<Watts> cap) {
  if (!cap) {
    for (const Active& active : running_) {
      records_[active.job].stopped += time;
      records_[active.job].gpu_energy += core::count_of(active.gpus) * scenario_.cluster.node.gpu.power.idle * time;
    }
    return;
  }
  std::erase_if(running_, [&](Active& active) {
    Rate& rate = rate_of(active, *cap);
    JobRecord& record = records_[active.job];
    record.gpu_energy += core::count_of(active.gpus) * rate.draw * time;
    if ((rate.time_at += time) >= active.longest)
      std::tie(active.longest, record.step) = std::tie(rate.time_at, rate.step);
    active.left -= rate.progress * time;
    if (active.left > 1e-10) return false;
    record.end = now + time;
    for (const int gpu : active.gpus) taken_[gpu] = false;
    head_is_blocked_ = false;
    return changed_ = true;
  });
}

int Queue::busy_gpus() const {
  int count = 0;
  for (const Active& active : running_) count += core::count_of(active.gpus);
  return count;
}

Watts Queue::busy_draw(std::optional<Watts> cap) {
  if (!cap) return busy_gpus() * scenario_.cluster.node.gpu.power.idle;
  Watts draw;
  for (Active& active : running_) draw += core::count_of(active.gpus) * rate_of(active, *cap).draw;
  return draw;
}

Watts Queue::swing(Watts cap) {
  const auto& gpu = scenario_.cluster.node.gpu.power;
  Watts total;
  for (Active& active : running_) {
    const auto& step = rate_of(active, cap).step;
    if (step)
      total += core::count_of(active.gpus) * (step->busiest - step->quietest) *
               (power::draw_under(gpu, gpu.compute_share, cap) - gpu.idle);
  }
  return total;
}

Seconds Queue::time_to_next_event(Seconds now, std::optional<Watts> cap) {
  Seconds time = next_ < order_.size() && !head_is_blocked_ ? scenario_.jobs[order_[next_]].submit - now : never;
  if (!cap) return time;
  for (Active& active : running_) time = std::min(time, Seconds(active.left / rate_of(active, *cap).progress.value()));
  return time;
}

void Queue::each_busy_gpu(Watts cap, const std::function<void(int, Watts)>& visit) {
  for (Active& active : running_) {
    const Watts draw = rate_of(active, cap).draw;
    for (const int gpu : active.gpus) visit(gpu, draw);
  }
}

}  // namespace racktwin::sim
