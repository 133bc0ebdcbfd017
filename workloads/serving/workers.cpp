#include "workloads/serving/workers.hpp"

#include <fmt/core.h>

#include "workloads/training/layout_rules.hpp"

namespace racktwin::workloads {

Workers answering_workers(const Training& job, const Serving& serving) {
  Workers workers{job, serving};
  if (serving.prefill && serving.prefill->pool.empty()) workers.job.gpus -= serving.prefill->gpus;
  return workers;
}

std::optional<Workers> prefill_workers(const Training& job, const Serving& serving) {
  if (!serving.prefill) return std::nullopt;
  Workers workers{job, serving};
  workers.job.gpus = serving.prefill->gpus;
  workers.job.parallelism = serving.prefill->parallelism.as_parallelism();
  workers.serving.speculative.reset();
  workers.serving.redundant_experts = 0;
  return workers;
}

std::vector<core::Conflict> conflicts(const Workers& workers) {
  Training split = workers.job;
  if (split.model.is_layered()) split.precision = split.base_precision();
  if (split.model.experts > 0) split.model.experts += workers.serving.redundant_experts;
  split.parallelism.expert_tensor = 1;
  if (auto found = split_conflicts(split); !found.empty()) return found;

  const Parallelism& layout = split.parallelism;
  const int stage = layout.tensor * layout.attention_data;
  if (layout.attention_data > 1 && split.model.experts == 0)
    return {
        {"parallelism.attention_data", "ties ranks together only to share experts, and the model has none; remove it"}};
  if (const long long worker = 1LL * stage * layout.pipeline; split.gpus % worker != 0) {
    return {{"parallelism", fmt::format("tensor x attention_data x pipeline is {}, which does not divide the {} GPUs "
                                        "of these workers; change one of them",
                                        worker, split.gpus)}};
  }
  if (stage % layout.expert != 0) {
    return {{"parallelism.expert", fmt::format("in serving it is carved out of a stage's {} GPUs, which are tensor x "
                                               "attention_data; give a divisor of that",
                                               stage)}};
  }
  return {};
}

}  // namespace racktwin::workloads
