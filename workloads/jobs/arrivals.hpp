#pragma once

#include <cstdint>
#include <vector>

#include "workloads/jobs/job_log.hpp"

namespace racktwin::workloads {

enum class Lengths { exponential, lognormal, fixed };
inline core::Names names(Lengths /*unused*/) { return {"exponential", "lognormal", "fixed"}; }

/// Jobs that arrive as a Poisson process.
struct JobArrivals {
  int count = 0;
  Frequency rate;
  double daily_swing = 0;
  Seconds duration;
  Lengths lengths = Lengths::exponential;
  double spread = 1.5;
  std::vector<int> gpus{1};
  std::vector<double> weights;
  int tenants = 1;
  double overestimate = 1;
};

void declare(core::Settings& settings, JobArrivals& arrivals);

[[nodiscard]] JobLog generate_jobs(const JobArrivals& arrivals, std::uint64_t seed);

}  // namespace racktwin::workloads
