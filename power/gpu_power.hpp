#pragma once

#include <optional>

#include "topology/hardware/gpu.hpp"

namespace racktwin::power {

/// Shares of a GPU's time. The rest is idle.
struct Duty {
  double compute = 0;
  double memory = 0;
  double communication = 0;
  std::optional<double> memory_share;  // Of the limit, where the work itself says what that part draws.
};

/// What a job of unknown content is taken to do: a large transformer's training.
inline constexpr Duty training_duty{.compute = 0.7, .memory = 0.15, .communication = 0.1};

/// The share of its clock at which work that would draw `share` of the limit stays under `cap`. Power above idle
/// follows clock x voltage squared: steep at the top, and linear once the voltage is at its floor.
[[nodiscard]] double clock_under(const topology::GpuPower& gpu, double share, Watts cap);

/// What that work draws. A cap cannot push it below what the lowest clock needs.
[[nodiscard]] Watts draw_under(const topology::GpuPower& gpu, double share, Watts cap);

/// The most that any work draws: the cap, or what the lowest clock needs.
[[nodiscard]] Watts most_draw(const topology::GpuPower& gpu, Watts cap);

[[nodiscard]] Watts mean_draw(const topology::GpuPower& gpu, const Duty& duty, Watts cap);

/// The share of its limit that a GPU draws while it moves `traffic` through its memory and keeps its tensor cores busy
/// for `tensor_share` of the time. Each adds to the draw of a GPU that is awake but waits.
[[nodiscard]] double share_under_load(const topology::GpuPower& gpu, Bandwidth traffic, double tensor_share);

/// The GPU as kernels see it under a cap. Memory-bound kernels draw less, so they slow down later.
[[nodiscard]] topology::Gpu capped(topology::Gpu gpu, Watts cap);

}  // namespace racktwin::power
