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
/// Call it before any `Device` is made: a GPU with an open context stays at high clocks, and draws far more.
[[nodiscard]] Measurement measure_idle_draw(const Telemetry& telemetry);

}  // namespace racktwin::bench
