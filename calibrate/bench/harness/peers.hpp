#pragma once

#include <string>

#include "harness/statistics.hpp"

namespace racktwin::bench {

/// This process among those that srun or mpirun started.
struct Peers {
  int rank = 0;
  int count = 1;
  int local_rank = 0;
  int local_count = 1;  // On this node.
  std::string job;      // Tells this launch from earlier ones.

  [[nodiscard]] static Peers from_environment();

  /// The first rank's `bytes`, passed through a file beside `path` on a file system that all the ranks share.
  [[nodiscard]] std::string share(const std::string& bytes, const std::string& path, Duration patience) const;
  [[nodiscard]] std::string shared_file(const std::string& path) const { return path + ".id-" + job; }
};

}  // namespace racktwin::bench
