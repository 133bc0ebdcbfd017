#pragma once

#include <deque>

#include "gpu/device.hpp"
#include "harness/peers.hpp"
#include "harness/telemetry.hpp"

namespace racktwin::bench {

/// NCCL's collectives by size over the GPUs of all the processes, an all-reduce beside a GEMM, and the power drawn in
/// one. Every process must call it, and gets the same tasks.
void add_collectives(Session& session, const std::deque<Device>& devices, const Peers& peers, const Options& options,
                     const Telemetry* telemetry);

}  // namespace racktwin::bench
