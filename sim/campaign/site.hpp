#pragma once

#include <functional>
#include <map>
#include <optional>

#include "power/thermal.hpp"
#include "sim/campaign/campaign.hpp"
#include "sim/campaign/running_pool.hpp"
#include "sim/scenario/as_built.hpp"

namespace racktwin::sim {

/// One pool's plant, weather and grid under the load of its jobs.
class Site {
 public:
  /// Caps come in so many levels above the lowest, so that few steps need simulating.
  static constexpr int cap_levels = 64;

  /// The plant is built for an IT load of `capacity`.
  /// With a `grain`, the kept intervals are means over about that long, however many jobs come and go.
  /// Without one they are exact until there are very many, and hourly from then on.
  Site(const Scenario& pool, const AsBuilt& built, Watts capacity, core::Instant start, RunningPool& jobs,
       bool keep_details, std::optional<Seconds> grain);

  /// Moves on to the weather and the grid at this time.
  void observe(Seconds now);
  /// The most that the GPUs now busy could make it draw at this level of cap.
  [[nodiscard]] Watts most_draw(int level) const;
  /// The same with every GPU busy, in the given weather.
  [[nodiscard]] Watts design_draw(int level, const power::Air& outdoors) const;
  /// Sets the highest cap up to `level` that the cooling allows, and returns the time until the site itself next
  /// changes.
  Seconds begin(int level);
  /// What it draws from then on, between faults.
  [[nodiscard]] Watts draw() const { return interval_.plant.power.total(); }
  /// Books that much time as `begin` found it.
  void pass(Seconds length);

  [[nodiscard]] Campaign& campaign() { return campaign_; }

 private:
  power::PlantState plant_under(std::optional<Watts> cap);

  [[nodiscard]] power::Thermal thermal_under(const power::PlantState& plant) const;
  [[nodiscard]] bool cool_enough(Watts cap, const power::PlantState& plant);
  [[nodiscard]] Watts cap_at(int level) const;
  std::optional<Watts> choose_cap(int highest, power::PlantState& plant);
  std::optional<Watts> apply_cap(int highest);
  [[nodiscard]] bool in_outage() const;
  [[nodiscard]] Seconds time_to_next_edge() const;
  void follow_temperature(Interval& interval);
  void measure_racks(Watts cap);
  void note_peaks();
  void record(const Interval& interval);

  const Scenario& scenario_;
  const power::Facility& facility_;
  const topology::Node& node_;
  AsBuilt built_;
  core::Instant start_;
  RunningPool& jobs_;
  bool keep_details_;
  std::optional<Seconds> grain_;
  Campaign campaign_;
  Interval interval_;
  core::Instant conditions_since_;
  core::Instant conditions_until_;
  Seconds now_;
  Seconds last_progress_;
  std::optional<power::Thermal> transient_;
  std::map<Watts, Watts> compute_draws_;  // By cap.
  bool held_by_heat_ = false;
};

/// The highest level up to `highest` that is allowed, where all below an allowed one are. 0 if none is.
[[nodiscard]] int highest_level(int highest, const std::function<bool(int)>& is_allowed);

}  // namespace racktwin::sim
