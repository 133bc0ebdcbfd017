#pragma once

#include "gpu/device.hpp"
#include "harness/session.hpp"

namespace racktwin::bench {

/// Kernels that are launched as a CUDA graph: empty ones, and the products of a decode step.
void add_graphs(Session& session, const Device& device);

}  // namespace racktwin::bench
