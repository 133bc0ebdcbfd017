#pragma once

#include <functional>
#include <list>
#include <map>
#include <memory>

#include "sim/campaign/job_model.hpp"
#include "sim/campaign/step_cache.hpp"

namespace racktwin::sim {

struct JobRecord {
  Seconds start;
  Seconds end;
  /// The step at which it ran for the longest time. None for a job of known length.
  std::shared_ptr<const StepOutcome> step;
  Joules gpu_energy;
  Seconds stopped;  // By heat.
};

/// The jobs of a run: first come, first served. A running job's step is solved again only when its cap or the jobs
/// beside it change.
class Queue {
 public:
  Queue(const Scenario& scenario, bool keep_timelines, StepCache& steps);

  /// Starts the waiting jobs that are due and have room, in order.
  void admit(Seconds now);
  /// `cap` is none while the GPUs are shut down.
  void advance(Seconds now, Seconds time, std::optional<Watts> cap);

  [[nodiscard]] bool empty() const { return running_.empty() && next_ == order_.size(); }
  [[nodiscard]] int busy_gpus() const;
  [[nodiscard]] Watts busy_draw(std::optional<Watts> cap);
  /// The most that the busy GPUs' draw differs within their steps.
  [[nodiscard]] Watts swing(Watts cap);
  /// Until a job ends or the next one is due.
  [[nodiscard]] Seconds time_to_next_event(Seconds now, std::optional<Watts> cap);
  /// Calls `visit(gpu, draw)` for each busy GPU.
  void each_busy_gpu(Watts cap, const std::function<void(int, Watts)>& visit);

  [[nodiscard]] const std::vector<JobRecord>& records() const { return records_; }

 private:
  struct Rate {
    std::shared_ptr<const StepOutcome> step;
    Frequency progress;  // Whole jobs a second.
    Watts draw;          // Of one GPU.
    Seconds time_at;     // So far.
  };
  struct Active {
    int job = 0;
    std::vector<int> gpus;
    double left = 1;
    Seconds longest;
    std::shared_ptr<const StepOutcome> alone;
    Background background;
    std::map<Watts, Rate> rates;
  };

  Rate& rate_of(Active& active, Watts cap);
  void update_neighbours();

  const Scenario& scenario_;
  bool keep_timelines_;
  StepCache& steps_;
  std::vector<int> order_;
  std::size_t next_ = 0;
  std::vector<bool> taken_;
  std::list<Active> running_;
  std::vector<JobRecord> records_;
  bool changed_ = false;
  bool head_is_blocked_ = false;
};

}  // namespace racktwin::sim
