#pragma once

#include <string>
#include <vector>

#include "workloads/training.hpp"

namespace racktwin::plan {

/// The flags that give a launcher this layout.
struct LaunchFlags {
  std::vector<std::string> flags;
  std::vector<std::string> caveats;  // What the launcher does otherwise than was simulated.
};

[[nodiscard]] LaunchFlags megatron_flags(const workloads::Training& training);
[[nodiscard]] LaunchFlags torchtitan_flags(const workloads::Training& training);

}  // namespace racktwin::plan
