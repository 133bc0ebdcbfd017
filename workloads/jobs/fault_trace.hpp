#pragma once

#include <string>
#include <vector>

#include "core/quantity.hpp"

namespace racktwin::workloads {

struct RecordedFault {
  Seconds start;
  Seconds length;
  int node = 0;  // In order of first appearance.
};

struct FaultTrace {
  std::vector<RecordedFault> faults;  // In order of their starts.
  int nodes = 0;                      // That appear in it.
  Seconds span;
};

/// InfiniteHBD's JSON events, or a table with the columns node, start and end.
[[nodiscard]] FaultTrace read_fault_trace(const std::string& path);

}  // namespace racktwin::workloads
