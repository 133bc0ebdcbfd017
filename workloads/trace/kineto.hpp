#pragma once

#include "workloads/trace/trace.hpp"

namespace racktwin::workloads {

/// A PyTorch profiler trace. The host becomes one chain of gaps between launches, and what waits for what is inferred
/// from the synchronising calls. `default_rank` serves a file without `distributedInfo`.
[[nodiscard]] RankTrace read_kineto(const std::string& file, int default_rank);

}  // namespace racktwin::workloads
