#include "plan/layout/launch_flags.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <vector>

#include "core/text.hpp"
#include "workloads/pipeline.hpp"

namespace racktwin::plan {
namespace {

using workloads::Recompute;

/// Megatron-Core's notation for chunks of unequal depth, as in "Et*3|t*4|t*4|t*3L".
std::string pipeline_notation(const std::vector<workloads::LayerRange>& chunks) {
  core::Names parts;
  for (const auto& chunk : chunks) parts.push_back(chunk.count > 0 ? fmt::format("t*{}", chunk.count) : "");
  return "'E" + core::join(parts, "|") + "L'";
}

}  // namespace

LaunchFlags megatron_flags(const workloads::Training& training) {
  const auto& layout = training.parallelism;
  LaunchFlags launch;
  const auto add = [&](const std::string& flag, const auto& value) {
    launch.flags.push_back(fmt::format("--{} {}", flag, value));
  };
  add("tensor-model-parallel-size", layout.tensor);
  add("pipeline-model-parallel-size", layout.pipeline);
  const auto chunks = workloads::split_layers(training);
  if (std::ranges::count(chunks, chunks.front().count, &workloads::LayerRange::count) < std::ssize(chunks)) {
    add("pipeline-model-parallel-layout", pipeline_notation(chunks));
  } else if (training.virtual_stages() > 1) {
    add("num-layers-per-virtual-pipeline-stage", chunks.front().count);
  }
  if (layout.context > 1) add("context-parallel-size", layout.context);
  if (training.model.experts > 0) {
    add("expert-model-parallel-size", layout.expert);
    add("expert-tensor-parallel-size", training.expert_tensor());
  }
  if (layout.sequence) launch.flags.emplace_back("--sequence-parallel");
  if (layout.zero > 0) launch.flags.emplace_back("--use-distributed-optimizer");
  if (layout.zero > 1) {
    launch.flags.emplace_back("--use-megatron-fsdp");
    add("data-parallel-sharding-strategy", layout.zero == 2 ? "optim_grads" : "optim_grads_params");
    if (layout.pipeline > 1)
      launch.caveats.emplace_back("Megatron's FSDP may not run under a pipeline; try --only zero=0,1");
  }
  add("micro-batch-size", training.batch.micro);
  add("global-batch-size", training.global_batch());
  add("seq-length", training.batch.sequence_length);
  if (training.recompute != Recompute::none) add("recompute-granularity", core::name_of(training.recompute));
  if (training.recompute == Recompute::full)
    launch.flags.emplace_back("--recompute-method uniform --recompute-num-layers 1");
  return launch;
}

LaunchFlags torchtitan_flags(const workloads::Training& training) {
  const auto& layout = training.parallelism;
  LaunchFlags launch;
  const auto add = [&](const std::string& flag, const auto& value) {
    launch.flags.push_back(fmt::format("--{} {}", flag, value));
  };
  add("parallelism.tensor_parallel_degree", layout.tensor);
  add("parallelism.pipeline_parallel_degree", layout.pipeline);
  add("parallelism.context_parallel_degree", layout.context);
  if (training.model.experts > 0) add("parallelism.expert_parallel_degree", layout.expert);
  add("parallelism.data_parallel_replicate_degree", layout.zero == 0 ? training.data_parallel() : 1);
  add("parallelism.data_parallel_shard_degree", layout.zero == 0 ? 1 : training.data_parallel());
  if (layout.zero == 1 || layout.zero == 2) {
    add("parallelism.fsdp_reshard_after_forward", "never");
    launch.caveats.push_back(fmt::format(
        "torchtitan has no ZeRO {}, and FSDP without resharding is the nearest; try --only zero=0,3", layout.zero));
  }
  if (layout.pipeline > 1) {
    add("parallelism.pipeline_parallel_schedule", training.virtual_stages() > 1 ? "Interleaved1F1B" : "1F1B");
    add("parallelism.pipeline_parallel_microbatch_size", training.batch.micro);
  }
  if (training.virtual_stages() > 1)
    add("parallelism.pipeline_parallel_layers_per_stage",
        std::ranges::max(workloads::split_layers(training), {}, &workloads::LayerRange::count).count);
  add("training.local_batch_size",
      layout.pipeline > 1 ? training.global_batch() / training.data_parallel() : training.batch.micro);
  add("training.global_batch_size", training.global_batch());
  add("training.seq_len", training.batch.sequence_length);
  add("activation_checkpoint.mode", core::name_of(training.recompute));
  return launch;
}

}  // namespace racktwin::plan
