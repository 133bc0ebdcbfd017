#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "core/text.hpp"
#include "plan/layout/flag_writer.hpp"
#include "workloads/launch/megatron/megatron.hpp"

namespace racktwin::plan {
namespace {

using topology::Precision;
using workloads::Module;
using workloads::Recompute;
using workloads::Schedule;
using workloads::Training;

/// Megatron-Core's notation for chunks of unequal depth, as in "Et*3|t*4|t*4|t*3L".
std::string pipeline_notation(const std::vector<int>& chunks, int prediction_layers) {
  core::Names parts;
  for (const int depth : chunks) parts.push_back(depth > 0 ? fmt::format("t*{}", depth) : "");
  return "'E" + core::join(parts, "|") + std::string(prediction_layers, 'm') + "L'";
}

void add_megatron_axes(FlagWriter& out, bool is_fork) {
  const auto& layout = out.layout;
  out.add("tensor-model-parallel-size", layout.tensor);
  out.add("pipeline-model-parallel-size", layout.pipeline);
  const auto chunks = chunk_depths(out.job);
  const bool is_even = std::ranges::count(chunks, chunks.front()) == std::ssize(chunks);
  if (!is_even) out.add("pipeline-model-parallel-layout", pipeline_notation(chunks, out.job.model.prediction_layers));
  if (is_even && out.job.virtual_stages() > 1) out.add("num-layers-per-virtual-pipeline-stage", chunks.front());
  if (layout.context > 1) out.add("context-parallel-size", layout.context);
  if (is_fork && (!is_even || layout.context > 1))
    out.launch.caveats.emplace_back("only Megatron-LM has the flags for uneven stages and for context parallelism");
  out.add_if(layout.sequence, "sequence-parallel");

  const bool has_zero_bubble = is_fork && layout.schedule == Schedule::zero_bubble;
  const bool is_one_f_one_b = layout.schedule == Schedule::one_f_one_b || layout.schedule == Schedule::interleaved;
  out.add_if(has_zero_bubble && layout.pipeline > 1, "enable-zbh1-pipeline");
  out.lacks_if(!has_zero_bubble && !is_one_f_one_b, "the schedule " + core::name_of(layout.schedule));

  if (out.has_usual_order()) return;
  const bool has_data_last =
      !is_fork && out.has_order({FlagWriter::Axis::tensor, FlagWriter::Axis::context, FlagWriter::Axis::expert,
                                 FlagWriter::Axis::pipeline, FlagWriter::Axis::data});
  out.add_if(has_data_last, "use-tp-pp-dp-mapping");
  out.lacks_if(!has_data_last, "this order of ranks");
}

/// Megatron refuses a module that the model lacks.
void add_megatron_modules(FlagWriter& out) {
  core::Names modules;
  for (std::size_t i = 0; i < workloads::megatron_modules.size(); ++i) {
    const auto module = static_cast<Module>(i);
    const bool is_idle = module == Module::scores && out.job.attention == workloads::AttentionKernel::flash;
    if (out.job.recomputes(module) && workloads::has_module(out.job.model, module) && !is_idle)
      modules.push_back(workloads::megatron_modules[i]);
  }
  if (!modules.empty() && modules != core::words("core_attn")) out.add("recompute-modules", core::join(modules, " "));
  out.lacks_if(out.job.unlike_share() < 1, "a way to recompute those modules in only some layers");
}

void add_megatron_recomputation(FlagWriter& out) {
  const Training& job = out.job;
  if (job.recompute == Recompute::none) return;
  out.add("recompute-granularity", core::name_of(job.recompute));
  if (job.recompute == Recompute::selective) return add_megatron_modules(out);

  const bool is_partial = job.recompute_share < 1;
  out.add("recompute-method", is_partial ? "block" : "uniform");
  out.add("recompute-num-layers",
          is_partial ? std::lround(job.recompute_share * std::ranges::max(chunk_depths(job))) : 1);
}

void add_megatron_batch(FlagWriter& out) {
  const Training& job = out.job;
  out.add("micro-batch-size", job.batch.micro);
  out.add("global-batch-size", job.global_batch());
  out.add("seq-length", job.batch.sequence_length);
  add_megatron_recomputation(out);

  out.add_if(job.base_precision() == Precision::bf16, "bf16");
  out.add_if(job.precision == Precision::fp16, "fp16");
  out.lacks_if(job.precision == Precision::tf32, "tf32");
}

void add_megatron_sharding(FlagWriter& out) {
  const auto& layout = out.layout;
  out.add_if(layout.zero > 0, "use-distributed-optimizer");
  if (out.job.shards() < out.job.replicas())
    out.add("num-distributed-optimizer-instances", out.job.replicas() / out.job.shards());
  if (layout.zero < 2) return;

  out.add_if(true, "use-megatron-fsdp --ckpt-format fsdp_dtensor");
  out.add("data-parallel-sharding-strategy", layout.zero == 2 ? "optim_grads" : "optim_grads_params");
  if (layout.pipeline > 1)
    out.launch.caveats.emplace_back("Megatron's FSDP may not run under a pipeline; try --only zero=0,1");
}

/// Only Megatron's FSDP can store a gradient in one format and send it in another.
void add_megatron_gradients(FlagWriter& out) {
  if (topology::width(out.job.base_precision()) > Bytes(2)) return;
  const bool is_fp16 = out.job.precision == Precision::fp16;
  const bool sends_narrow = out.stack.reduce_width < Bytes(4);
  const bool stores_narrow = out.stack.gradient_width < Bytes(4);
  out.add_if(sends_narrow && !is_fp16, "grad-reduce-in-bf16");
  out.add_if(!sends_narrow && is_fp16, "accumulate-allreduce-grads-in-fp32");

  const auto format = [&](bool is_narrow) { return is_narrow ? core::name_of(out.job.base_precision()) : "fp32"; };
  if (stores_narrow != sends_narrow && out.layout.zero > 1) {
    out.add("megatron-fsdp-main-grads-dtype", format(stores_narrow));
    out.add("megatron-fsdp-grad-comm-dtype", format(sends_narrow));
  } else if (stores_narrow != sends_narrow) {
    out.launch.caveats.push_back(
        fmt::format("with these flags Megatron-LM also stores gradients in {}, which were simulated in {}",
                    format(sends_narrow), format(stores_narrow)));
  }

  const auto bucket = std::llround(out.stack.bucket / out.stack.reduce_width);
  if (bucket != workloads::megatron_bucket) out.add("ddp-bucket-size", std::max(1LL, bucket));
}

void add_megatron_experts(FlagWriter& out) {
  out.add("expert-model-parallel-size", out.layout.expert);
  out.add("expert-tensor-parallel-size", out.job.expert_tensor());
  out.add_if(true, "moe-grouped-gemm");

  const workloads::Dispatcher dispatcher = out.stack.dispatches_by();
  const bool is_flex = dispatcher != workloads::Dispatcher::all_to_all && out.layout.expert > 1;
  out.add("moe-token-dispatcher-type", is_flex ? "flex" : "alltoall");
  if (is_flex) out.add("moe-flex-dispatcher-backend", core::name_of(dispatcher));
  out.add_if(out.job.overlaps_experts(), "overlap-moe-expert-parallel-comm");
  out.lacks_if(out.stack.narrow_dispatch, "a narrow dispatch");
  out.force_balance("moe-router-force-load-balancing");
}

/// Delayed scaling, which is the default, cannot recompute norms or the experts' activation.
void add_megatron_formats(FlagWriter& out) {
  const Precision precision = out.job.precision;
  out.add_if(precision == Precision::fp8, "fp8-format hybrid");
  out.add_if(precision == Precision::fp8 && out.job.recompute == Recompute::selective, "fp8-recipe tensorwise");
  out.add_if(precision == Precision::mxfp8, "fp8-format e4m3 --fp8-recipe mxfp8");
  if (topology::element_of(precision) == Precision::fp4)
    out.add("fp4-format e2m1 --fp4-recipe", precision == Precision::mxfp4 ? "mxfp4" : "nvfp4");
  if (precision == Precision::mxfp4)
    out.launch.caveats.emplace_back("Megatron-LM itself has no mxfp4 recipe; these flags need a fork that has");

  const bool has_narrow_attention = topology::is_quantized(out.job.attention_precision.value_or(Precision::bf16));
  out.add_if(has_narrow_attention && out.job.is_narrow(), "fp8-dot-product-attention");
  out.lacks_if(has_narrow_attention && !out.job.is_narrow(), "fp8 attention beside 16-bit products");
  out.add_if(out.stack.narrow_activations && out.job.is_narrow(), "activation-func-fp8-input-store");
}

void add_megatron_optimizer(FlagWriter& out) {
  const auto& offload = out.job.offload;
  const bool is_narrow = out.stack.optimizer_state == Bytes(8);
  const bool is_offloaded = offload && offload->optimizer;
  out.add_if(out.job.optimizer == workloads::Optimizer::muon, "optimizer muon");
  out.add_if(is_narrow || is_offloaded, "use-precision-aware-optimizer");
  out.add_if(is_narrow, "exp-avg-dtype bf16 --exp-avg-sq-dtype bf16");
  out.lacks_if(!is_narrow && out.stack.optimizer_state != Bytes(12), "this optimizer_state");
  out.add_if(is_offloaded, "optimizer-cpu-offload");
  if (offload && offload->activations > 0)
    out.add("cpu-offloading-num-layers",
            std::min<long>(out.job.model.layers - 1, std::lround(offload->activations * out.job.model.layers)));
}

void add_megatron_core(FlagWriter& out) {
  const auto& stack = out.stack;
  out.check_stack({"megatron", "nemo"});
  if (const auto objection = megatron_objection(out.job)) out.launch.caveats.push_back("Megatron-LM " + *objection);
  if (out.job.model.experts > 0) add_megatron_experts(out);
  add_megatron_sharding(out);
  add_megatron_optimizer(out);

  add_megatron_formats(out);
  out.add_if(stack.cuda_graphs, "cuda-graph-impl transformer_engine --te-rng-tracker");
  if (stack.cuda_graphs && out.job.model.experts > 0) out.add("cuda-graph-modules", "attn moe_router moe_preprocess");
  out.add_if(out.job.attention == workloads::AttentionKernel::standard, "attention-backend unfused");
  add_megatron_gradients(out);
  out.add_if(!stack.fused_accumulation, "no-gradient-accumulation-fusion");

  out.add_if(stack.overlap_gradients, "overlap-grad-reduce");
  out.add_if(stack.overlap_parameters && stack.overlap_gradients && out.layout.zero > 0, "overlap-param-gather");
  out.lacks_if(stack.overlap_parameters && !stack.overlap_gradients, "overlapped weights without overlapped gradients");
  out.add_if(out.overlaps_tensor(), "tp-comm-overlap");
  out.add_if(!stack.overlap_pipeline && out.layout.pipeline > 1, "no-overlap-p2p-communication");
}

void add_megatron_deepspeed(FlagWriter& out) {
  const Training& job = out.job;
  out.add_if(true, "deepspeed");
  out.add("zero-stage", out.layout.zero);
  out.add_if(job.precision == Precision::fp8, "fp8-hybrid");
  out.add_if(job.attention == workloads::AttentionKernel::flash, "use-flash-attn-v2");
  out.lacks_if(job.shards() < job.replicas(), "a shard_group");
  out.lacks_if((job.is_narrow() && job.precision != Precision::fp8) || job.attention_precision, "these formats");
  out.lacks_if(out.stack.cuda_graphs || out.stack.dispatcher || job.overlaps_experts(),
               "graphs, another dispatcher or expert overlap");
  out.lacks_if(job.offload || job.optimizer != workloads::Optimizer::adam, "offloading or Muon");
  out.lacks_if(out.stack.overlap_gradients || out.stack.overlap_parameters || out.overlaps_tensor(), "overlap");
  if (job.model.experts == 0) return;

  out.add("moe-expert-parallel-size", out.layout.expert);
  if (job.model.mlp_pattern.empty()) out.add("expert-interval", 1);
  out.add("topk", job.model.top_k);
  out.add_if(job.expert_tensor() > 1, "enable-expert-tensor-parallelism");
  out.add_if(job.expert_imbalance != 1, "disable-moe-token-dropping");
  out.lacks_if(job.expert_tensor() > 1 && job.expert_tensor() != out.layout.tensor, "this expert_tensor");
}

}  // namespace

std::optional<std::string> megatron_objection(const Training& job) {
  const workloads::Parallelism& layout = job.parallelism;
  const bool hides_experts = job.software.expert_overlap && layout.expert > 1;
  const bool offloads_activations = job.offload && job.offload->activations > 0;
  if (hides_experts && layout.pipeline > 1 && job.virtual_stages() == 1)
    return "overlaps the experts' all-to-all under a pipeline only with virtual stages";
  if (hides_experts && (job.recompute == Recompute::full || job.recomputes(Module::experts)))
    return "cannot overlap the experts' all-to-all and recompute them";
  if (job.optimizer == workloads::Optimizer::muon && layout.zero > 1) return "has no Muon under FSDP";
  if (offloads_activations && (layout.pipeline > 1 || job.recompute != Recompute::none))
    return "offloads activations only without a pipeline and recomputation";
  return std::nullopt;
}

LaunchFlags megatron_flags(const Training& training) {
  const bool is_fork = training.software.name == "deepspeed";
  FlagWriter out(training, is_fork ? "Megatron-DeepSpeed" : "Megatron-LM");
  add_megatron_axes(out, is_fork);
  add_megatron_batch(out);
  (is_fork ? add_megatron_deepspeed : add_megatron_core)(out);
  return out.launch;
}

}  // namespace racktwin::plan
