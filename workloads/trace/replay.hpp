#pragma once

#include "workloads/trace/trace.hpp"

namespace racktwin::workloads {

/// The trace as a graph for `gpus` ranks. More ranks than were recorded repeat it as further data-parallel replicas,
/// which join the collectives that spanned all ranks. Kernel times are scaled from `recorded_on` to `gpu`: matrix
/// kernels by the sustained tensor rate and the others by memory bandwidth. Throws ValueError.
[[nodiscard]] StepGraph lower_trace(const Trace& trace, int gpus, const topology::Gpu& recorded_on,
                                    const topology::Gpu& gpu);

}  // namespace racktwin::workloads
