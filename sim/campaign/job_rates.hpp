#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "sim/campaign/step_cache.hpp"
#include "sim/network/link_sums.hpp"

namespace racktwin::sim {

/// The steps of the modelled jobs that run in one pool. A step is solved again only when its cap, its neighbours or
/// most of its nodes change.
class JobRates {
 public:
  struct Rate {
    std::shared_ptr<const StepOutcome> step;
    Seconds length;  // Of all its steps.
    Watts draw;      // Of one GPU.
  };

  JobRates(const Scenario& pool, StepCache& steps, bool keep_timelines)
      : pool_(pool), steps_(steps), keep_timelines_(keep_timelines) {}

  void add(int job, const std::vector<int>& gpus);
  void remove(int job);
  /// Each job sees the mean load that the others put on its links when they run alone.
  void update_neighbours();

  [[nodiscard]] Rate& at(int job, Watts cap);
  /// Alone in the empty pool, under its own cap.
  [[nodiscard]] Rate estimate(int job, int gpus);

  /// Takes a cable between switches, or a switch with its cables, out of the fabric; with -1 puts it back.
  void damage(bool is_switch, int part, int faults);
  /// The share of its pace that a job keeps on the fabric as it is now. Zero if its nodes are cut apart.
  [[nodiscard]] double kept_pace(int job);

 private:
  struct Placed {
    std::vector<int> gpus;
    std::shared_ptr<const StepOutcome> alone;
    Background background;
    std::map<Watts, Rate> rates;
    std::optional<double> kept_pace;
  };

  void count_traffic(int job, int sign);
  [[nodiscard]] Rate rate_of(int job, std::shared_ptr<const StepOutcome> step, Watts cap) const;

  const Scenario& pool_;
  StepCache& steps_;
  bool keep_timelines_;
  std::map<int, Placed> placed_;
  std::set<int> running_;
  LinkSums<Neighbours> traffic_;  // Of those.
  std::map<std::pair<bool, int>, int> damage_;
  std::optional<Scenario> damaged_;
};

}  // namespace racktwin::sim
