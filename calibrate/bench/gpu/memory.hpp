#pragma once

#include <deque>

#include "gpu/device.hpp"

namespace racktwin::bench {

/// Device memory, shared-memory banks, divergence and launches.
void add_kernel_probes(Session& session, const Device& device);

/// Copies to and from the host and between the first two GPUs, and a copy beside a GEMM.
void add_copies(Session& session, const std::deque<Device>& devices);

}  // namespace racktwin::bench
