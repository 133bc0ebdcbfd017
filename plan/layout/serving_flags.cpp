#include "plan/layout/serving_flags.hpp"

#include <fmt/core.h>

#include "plan/layout/flag_writer.hpp"
#include "workloads/serving/inference.hpp"

namespace racktwin::plan {
namespace {

class EngineFlags : public FlagWriter {
 public:
  EngineFlags(const workloads::Workers& workers, WorkerRole role, ServingEngine engine)
      : FlagWriter(workers.job, core::name_of(engine)),
        serving_(workers.serving),
        role_(role),
        ranks_(layout.attention_data),
        rank_batch_(workloads::Inference(job, serving_).max_batch() / ranks_),
        has_narrow_cache_(topology::is_quantized(serving_.cache_precision.value_or(job.precision))) {
    check_stack({core::name_of(engine)});
    if (serving_.speculative || serving_.cache_offload)
      launch.caveats.emplace_back(
          "add the flags for the drafting head and for the offloaded cache, which depend on the checkpoint and the "
          "site");
  }

  void for_vllm() {
    add("tensor-parallel-size", layout.tensor);
    if (ranks_ > 1) add("data-parallel-size", ranks_);
    if (layout.pipeline > 1) add("pipeline-parallel-size", layout.pipeline);
    add_if(layout.expert > 1, "enable-expert-parallel");
    lacks_if(layout.expert > 1 && layout.expert != layout.tensor * ranks_, "expert groups of several GPUs");
    if (dispatches())
      add("all2all-backend", role_ == WorkerRole::decode ? "deepep_low_latency" : "deepep_high_throughput");
    add_if(overlaps(), "enable-dbo");
    if (serving_.redundant_experts > 0)
      add("enable-eplb --eplb-config", fmt::format(R"('{{"num_redundant_experts": {}}}')", serving_.redundant_experts));

    add("max-num-seqs", rank_batch_);
    add("max-num-batched-tokens", stack.serving.max_tokens);
    if (has_narrow_cache_) add("kv-cache-dtype", "fp8");
    if (role_ != WorkerRole::both)
      add("kv-transfer-config", R"('{"kv_connector": "NixlConnector", "kv_role": "kv_both"}')");
  }

  /// It counts GPUs, requests and tokens over all attention ranks.
  void for_sglang() {
    add("tp-size", layout.tensor * ranks_);
    if (ranks_ > 1) add("enable-dp-attention --dp-size", ranks_);
    if (layout.pipeline > 1) add("pp-size", layout.pipeline);
    if (layout.expert > 1) add("ep-size", layout.expert);
    if (dispatches()) add("moe-a2a-backend", "deepep");
    add_if(overlaps(), "enable-two-batch-overlap");
    if (serving_.redundant_experts > 0) add("enable-eplb --ep-num-redundant-experts", serving_.redundant_experts);

    add("max-running-requests", rank_batch_ * ranks_);
    add("chunked-prefill-size", stack.serving.max_tokens * ranks_);
    if (has_narrow_cache_) add("kv-cache-dtype", "fp8_e4m3");
    if (role_ != WorkerRole::both) add("disaggregation-mode", role_ == WorkerRole::prefill ? "prefill" : "decode");
  }

  void for_tensorrt_llm() {
    add("tp_size", layout.tensor * ranks_);
    add_if(ranks_ > 1, "enable_attention_dp");
    lacks_if(ranks_ > 1 && layout.tensor > 1, "attention ranks of several GPUs");
    if (layout.pipeline > 1) add("pp_size", layout.pipeline);
    if (layout.expert > 1) add("ep_size", layout.expert);
    lacks_if(serving_.redundant_experts > 0, "redundant experts; its YAML options do");
    lacks_if(role_ != WorkerRole::both, "a worker's role; the configuration of its disaggregated server does");

    add("max_batch_size", rank_batch_);
    add("enable_chunked_prefill --max_num_tokens", stack.serving.max_tokens);
    if (has_narrow_cache_) add("kv_cache_dtype", "fp8");
  }

 private:
  [[nodiscard]] bool dispatches() const { return ranks_ > 1 && layout.expert == layout.tensor * ranks_; }
  [[nodiscard]] bool overlaps() const { return ranks_ > 1 && stack.serving.two_batch_overlap; }

  const workloads::Serving& serving_;
  WorkerRole role_;
  int ranks_;
  int rank_batch_;
  bool has_narrow_cache_;
};

}  // namespace

LaunchFlags serving_flags(const workloads::Workers& workers, WorkerRole role, ServingEngine engine) {
  EngineFlags flags(workers, role, engine);
  if (engine == ServingEngine::vllm) flags.for_vllm();
  if (engine == ServingEngine::sglang) flags.for_sglang();
  if (engine == ServingEngine::tensorrt_llm) flags.for_tensorrt_llm();
  return flags.launch;
}

}  // namespace racktwin::plan
