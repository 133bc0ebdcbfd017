#pragma once

#include <array>
#include <vector>

#include "core/quantity.hpp"
#include "workloads/jobs/draws.hpp"

namespace racktwin::plan {

/// What a GPU costs in the cloud. Zero where it is not offered so.
struct Rents {
  Rent on_demand;
  Rent reserved;
  Rent spot;
};

/// The share of a spot GPU's time that evictions leave.
inline constexpr double spot_yield = 0.75;
/// Likewise for a serving GPU that trains at night, with a restart each way.
inline constexpr double night_yield = 0.8;

struct FleetNeed {
  double peak_gpus = 0;
  workloads::DailyCycle daily{0};
  double growth = 0;
  double draw_share = 1;
};

/// Work that ends.
struct BatchNeed {
  double mean_gpus = 0;
  double growth = 0;
  double draw_share = 1;
  double duty = 1;        // The share of the year in which it runs.
  double lost_share = 0;  // To faults.
  bool fits = true;       // Whether the design can hold one run.
  bool can_wait = false;
};

/// A design's GPUs and what is asked of them in the first year.
struct Needs {
  std::vector<FleetNeed> fleets;
  std::vector<BatchNeed> batches;
  int gpus = 0;
  int serving_gpus = 0;     // Of a pool that only serves, if there is one.
  double usable_share = 1;  // Of the time that serving leaves by day, what a timetable can fill.
  Rents rents;
  Rents serving_rents;
};

/// How many times its expected value each is.
struct Strain {
  double demand = 1;
  double run_time = 1;
  double serving_time = 1;
  double faults = 1;
};

struct RentBill {
  Dollars reserved;
  Dollars on_demand;
  Dollars spot;

  [[nodiscard]] Dollars total() const { return reserved + on_demand + spot; }
};

/// All but the bill are means over the year, in GPUs.
struct YearlyUse {
  double serving = 0;
  double batch = 0;
  double at_night = 0;  // Of `batch`, on the serving GPUs.
  double rented = 0;
  double left_over = 0;
  std::array<double, 2> load{};  // Of each pool, as GPUs under a job of unknown content.
  RentBill bill;

  [[nodiscard]] double owned() const { return serving + batch; }
};

/// Serving has the first call on the GPUs. What finds no room is rented in the cheapest way. Years count from 0.
[[nodiscard]] YearlyUse use_in_year(const Needs& needs, int passed, const Strain& strain = {});

}  // namespace racktwin::plan
