#pragma once

#include <optional>
#include <string>
#include <vector>

#include "workloads/graph.hpp"

namespace racktwin::calibrate {

struct NcclRow {
  Bytes size;
  Seconds time;
};

/// One table of an nccl-tests log, with its out-of-place times.
struct NcclTable {
  int line = 0;
  std::optional<workloads::Collective> op;  // From the log's banner, else its columns and bandwidths if they settle it.
  int gpus = 0;                             // 0 where the log does not tell.
  int nodes = 0;
  std::vector<NcclRow> rows;
};

/// Takes the old and new layouts, launchers' line prefixes, and debug output between the rows.
[[nodiscard]] std::vector<NcclTable> read_nccl_log(const std::string& path);

}  // namespace racktwin::calibrate
