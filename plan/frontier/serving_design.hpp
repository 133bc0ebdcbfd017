#pragma once

#include <optional>
#include <string>

#include "core/settings/document.hpp"
#include "workloads/serving/serving.hpp"

namespace racktwin::plan {

/// A way to lay out a serving job's GPUs.
struct ServingDesign {
  workloads::WorkerLayout layout;
  int redundant_experts = 0;
  std::optional<workloads::PrefillWorkers> prefill;

  /// Its keys of the job, as YAML on one line.
  [[nodiscard]] std::string keys() const;
  /// "2 x (attention data 32, expert 32)", for a job of so many GPUs. The second is empty if there are no such workers.
  [[nodiscard]] std::string describe_answering(int gpus) const;
  [[nodiscard]] std::string describe_prefill() const;
  [[nodiscard]] std::string describe(int gpus) const;
};

/// Writes a design's `keys` into a job's section, in place of its own.
void write_workers(const std::string& keys, core::Node& job);

}  // namespace racktwin::plan
