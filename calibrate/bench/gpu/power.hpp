#pragma once

#include <functional>

#include "gpu/device.hpp"
#include "harness/telemetry.hpp"

namespace racktwin::bench {

/// Keeps calling `work`, which returns the time that it took, and reads the draw once it has settled. Ranks that agree
/// on those times stop together. Without telemetry it only takes part.
bool measure_draw(const Telemetry* telemetry, const std::function<Duration()>& work, Measurement& row,
                  const StoppingRule& rule);

/// The draw in a GEMM and in a memory-bound kernel.
void add_busy_draws(Session& session, const Device& device, const Telemetry& telemetry);
/// It belongs first, while the GPU is still cool.
void add_idle_draw(Session& session, const Telemetry& telemetry);

}  // namespace racktwin::bench
