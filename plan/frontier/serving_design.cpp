#include "plan/frontier/serving_design.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/text.hpp"

namespace racktwin::plan {
namespace {

std::string layout_keys(const workloads::WorkerLayout& layout) {
  return fmt::format("{{tensor: {}, attention_data: {}, pipeline: {}, expert: {}}}", layout.tensor,
                     layout.attention_data, layout.pipeline, layout.expert);
}

std::string workers_text(const workloads::WorkerLayout& layout, int redundant_experts, int gpus) {
  core::Names used;
  for (const auto& [axis, degree] : {std::pair{"tensor", layout.tensor},
                                     {"attention data", layout.attention_data},
                                     {"pipeline", layout.pipeline},
                                     {"expert", layout.expert}}) {
    if (degree > 1) used.push_back(fmt::format("{} {}", axis, degree));
  }
  if (redundant_experts > 0) used.push_back(fmt::format("{} redundant", redundant_experts));
  return fmt::format("{} x ({})", gpus / layout.gpus(), used.empty() ? "one GPU" : core::join(used, ", "));
}

}  // namespace

std::string ServingDesign::keys() const {
  std::string text = "parallelism: " + layout_keys(layout);
  if (redundant_experts > 0) text += fmt::format(", redundant_experts: {}", redundant_experts);
  if (prefill)
    text += fmt::format(", prefill: {{gpus: {}, parallelism: {}}}", prefill->gpus, layout_keys(prefill->parallelism));
  return "{" + text + "}";
}

std::string ServingDesign::describe_answering(int gpus) const {
  return workers_text(layout, redundant_experts, prefill ? gpus - prefill->gpus : gpus);
}

std::string ServingDesign::describe_prefill() const {
  return prefill ? workers_text(prefill->parallelism, 0, prefill->gpus) : "";
}

std::string ServingDesign::describe(int gpus) const {
  return describe_answering(gpus) + (prefill ? ", after prefill on " + describe_prefill() : "");
}

void write_workers(const std::string& keys, core::Node& job) {
  for (const char* key : {"parallelism", "prefill", "redundant_experts"}) job.erase(key);
  const core::Node written = core::parse_value(keys, job.where);
  for (const core::Node& own : written.children) job.put(own.key, own);
}

}  // namespace racktwin::plan
