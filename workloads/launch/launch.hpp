#pragma once

#include <string>
#include <vector>

#include "core/document.hpp"

namespace racktwin::workloads {

/// What a launch configuration says, as a scenario's job.
struct Launch {
  core::Node job;
  int gpus_per_node = 0;  // 0 where it does not say.
  int nodes = 0;
  std::vector<std::string> ignored;
  std::vector<std::string> assumed;

  /// `key` is dotted, as in --set.
  void set(const std::string& key, const std::string& value) { core::assign(job, key + "=" + value); }
};

/// A shell script or a list of flags for Megatron-LM. Variables and arithmetic are expanded, but nothing is run.
[[nodiscard]] Launch parse_megatron(const std::string& text, const std::string& file);

[[nodiscard]] Launch parse_torchtitan(const std::string& text, const std::string& file);

}  // namespace racktwin::workloads
