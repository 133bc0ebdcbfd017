#include "workloads/graph/software.hpp"

#include "core/settings/catalog.hpp"
#include "core/text.hpp"

namespace racktwin::workloads {
namespace {

void declare_kernels(core::Settings& settings, Software& stack) {
  settings.add("kernel_speed", stack.kernel_speed, "A factor on all its kernels, for a site's clocks and tuning.")
      .within(0.05, 2);
  settings.add("gemm_speed", stack.gemm_speed, "Its GEMMs in a training loop against the same ones run alone.")
      .within(0.05, 2);
  settings.add("native_attention", stack.native_attention,
               "Uses the GPU's best flash attention, and not FlashAttention-2.");
  settings.add("attention_speed", stack.attention_speed, "Its flash attention against that kernel.").within(0.05, 2);
  settings
      .add("elementwise_passes", stack.elementwise_passes,
           "Memory traffic of norms, activations and residuals against fused kernels.")
      .within(0, 100);
  settings.add("score_passes", stack.score_passes, "The same for standard attention's softmax and dropout.")
      .within(0, 100);
  settings.add("loss_passes", stack.loss_passes, "The same for the cross-entropy.").within(0, 100);
  settings.add("cast_passes", stack.cast_passes, "The same for casts to 8 or 4 bits.").within(0, 100);
  settings.add("routing_passes", stack.routing_passes, "The same for sorting tokens by expert.").within(0, 100);
  settings.add("scan_passes", stack.scan_passes, "The same for the convolution and scan of Mamba and linear attention.")
      .within(1, 100);
  settings.add("optimizer_passes", stack.optimizer_passes, "The same for Adam, clipping and zeroing.").within(0, 100);
  settings.add("fused_accumulation", stack.fused_accumulation,
               "Weight-gradient GEMMs add into the gradient buffer themselves.");
  settings.add(
      "selective_by_operator", stack.selective_by_operator,
      "`recompute: selective` repeats every other GEMM and all element-wise work, and not the attention scores.");
  settings.add("recompute_stops_early", stack.recompute_stops_early,
               "`recompute: full` leaves out a layer's last product, whose result the backward pass does not need.");
  settings.add("recompute_modules", stack.recompute_modules, "What `recompute: selective` repeats.")
      .by_default("scores");
  settings.add("recompute_to_fit", stack.recompute_to_fit, "What it repeats too where the job would otherwise not fit.")
      .by_default("nothing");
}

void declare_layers(core::Settings& settings, Software& stack) {
  settings.add(
      "masked_flash", stack.masked_flash,
      "Its flash attention takes a padding mask. If not, a bidirectional model's default is standard attention.");
  settings.add("convolution_speed", stack.convolution_speed, "Its convolutions against GEMMs of the same sizes.")
      .within(0.05, 2);
  settings
      .add("layer_passes", stack.layer_passes,
           "Memory traffic of a listed layer's norm, activation or sum against one kernel for each.")
      .within(0, 100);
  settings.add("instance_norm_passes", stack.instance_norm_passes, "The same for instance norms.").within(0, 100);
  settings
      .add("transpose_passes", stack.transpose_passes,
           "Copies of a tf32 convolution's input and output, to put their channels last and back.")
      .within(0, 100);
  settings.add("embedding_passes", stack.embedding_passes, "The same for looking up and updating the rows of tables.")
      .within(0, 100);
}

void declare_host(core::Settings& settings, Software& stack) {
  settings.add("kernel_call", stack.kernel_call,
               "Host time to issue one operator. It shows only where the GPU is quicker.");
  settings.add("collective_call", stack.collective_call, "The same for one collective.");
  settings.add("routing_call", stack.routing_call, "Host time to route one pass of a layer's tokens to its experts.");
  settings.add("expert_call", stack.expert_call, "More for each of a GPU's experts, whose products are issued singly.");
  settings.add("slice_call", stack.slice_call,
               "Host time to copy one rank's slice of one tensor after a step; 0 where weights share a flat buffer.");
  settings.add("pass_overhead", stack.pass_overhead, "Idle time in each forward or backward pass of a pipeline stage.");
  settings.add("step_overhead", stack.step_overhead, "Idle time in each step: logging and waits for the host.");
  settings.add("cuda_graphs", stack.cuda_graphs, "Training replays captured graphs in place of issuing each operator.");
  settings.add("graph_share", stack.graph_share, "Share of the host's time for a pass that is left then.").within(0, 1);
  settings.add("jitter", stack.jitter, "Mean passing slowdown of one rank; exponentially spread.").within(0, 1);
}

void declare_overlap(core::Settings& settings, Software& stack) {
  settings
      .add("tensor_overlap", stack.tensor_overlap,
           "Share of a sequence-parallel collective on NVLink that hides behind its GEMM.")
      .within(0, 1);
  settings
      .add("context_overlap", stack.context_overlap, "Share of the key and value exchange that hides behind attention.")
      .within(0, 1);
  settings.add("overlap_input_gradient", stack.overlap_input_gradient,
               "An input gradient's reduction runs beside the weight-gradient GEMM.");
  settings.add("overlap_gradients", stack.overlap_gradients,
               "Gradients are reduced in buckets during the last backward pass.");
  settings.add("overlap_parameters", stack.overlap_parameters,
               "Updated weights are gathered during the first forward pass.");
  settings.add("overlap_pipeline", stack.overlap_pipeline, "A stage computes on while its send is under way.");
  settings
      .add("overlap_slowdown", stack.overlap_slowdown, "Compute time lost for each second of communication beside it.")
      .within(0, 1);
  settings.add("prefetch", stack.prefetch, "Layers that ZeRO 3 gathers ahead.").within(0, 16);
  settings.add("bucket", stack.bucket, "Least gradient data in one overlapped collective.").positive();
  settings
      .add("fabric_efficiency", stack.fabric_efficiency,
           "Share of nccl-tests' rate on the fabric that it reaches in a training loop.")
      .share();
  settings
      .add("link_spread", stack.link_spread,
           "Mean passing slowdown of a link in a job; exponentially spread, and a collective waits for its slowest.")
      .within(0, 1);
  settings
      .add("layer_latency", stack.layer_latency,
           "Latency of a tensor-parallel collective against nccl-tests', whose ranks all arrive together.")
      .within(1, 100);
  settings.add("gathers_fp8", stack.gathers_fp8,
               "Under sequence parallelism, an fp8 product's input is cast before it is gathered.");
  settings
      .add("context_imbalance", stack.context_imbalance,
           "0 spreads causal attention evenly over context ranks; 1 leaves the last rank the most.")
      .within(0, 1);
  settings.add("balance_stages", stack.balance_stages,
               "Stages are cut by FLOPs, with the loss counted, and not by layers.");
}

void declare_routing(core::Settings& settings, Software& stack) {
  settings.add("split_experts", stack.split_experts, "Tensor parallelism also splits each expert.");
  settings.add("dispatch_by_node", stack.dispatch_by_node,
               "Its usual dispatcher sends a token once to each node and each GPU that needs it.");
  settings.add("dispatcher", stack.dispatcher, "How tokens reach their experts.")
      .by_default("alltoall; with dispatch_by_node deepep, or hybridep on an NVLink rack");
  settings
      .add("routing_spread", stack.routing_spread,
           "Deviation of an expert's popularity over the mean, among 64 or more.")
      .within(0, 4);
  settings.add("topic_spread", stack.topic_spread, "The same from one training sequence to another.").within(0, 10);
  settings.add("routing_stall", stack.routing_stall,
               "Idle time in each forward pass of a layer while the host reads how many tokens each expert drew.");
  settings.add("deepep_speed", stack.deepep_speed, "DeepEP's rate inside an NVLink domain against NCCL's.")
      .within(0.01, 2);
  settings
      .add("deepep_latency", stack.deepep_latency,
           "Latency of its dispatch, and HybridEP's, against NCCL's all-to-all.")
      .within(0.1, 1000);
  settings
      .add("fused_routing", stack.fused_routing,
           "Share of the sorting that is left where the dispatcher does the rest.")
      .within(0, 1);
  settings.add("expert_overlap", stack.expert_overlap,
               "The experts' all-to-alls run beside another micro-batch's kernels.");
  settings.add("expert_overlap_share", stack.expert_overlap_share, "Share of them that can hide so.").within(0, 1);
  settings.add("narrow_dispatch", stack.narrow_dispatch,
               "Tokens go to their experts in the products' format, and come back in 16 bits.");
}

void declare_memory(core::Settings& settings, Software& stack) {
  settings.add("gradient_width", stack.gradient_width, "Stored for each gradient.").within(1, 8);
  settings.add("reduce_width", stack.reduce_width, "Sent for each gradient.").within(0.125, 8);
  settings.add("optimizer_state", stack.optimizer_state, "For each parameter, with the master weight.").within(0, 64);
  settings.add("logit_width", stack.logit_width, "Held for each logit at the loss's peak, over all copies.")
      .within(0, 64);
  settings.add("split_logits", stack.split_logits,
               "The loss works on each tensor rank's own logits, without gathering them.");
  settings
      .add("activation_overhead", stack.activation_overhead,
           "Activations held against the least that backward needs, with fragmentation.")
      .within(0.1, 10);
  settings.add("narrow_activations", stack.narrow_activations,
               "With narrow products, the inputs of an MLP's activation are kept in 8 bits.");
  settings.add("reserve", stack.reserve, "The CUDA context, NCCL's buffers and workspaces.");
}

}  // namespace

void ServingTraits::settle_limits(const std::string& gpu, Bytes memory) {
  PassLimits usual;
  for (const PassLimits& entry : limits) {
    const bool is_left_out = !entry.except.empty() && core::contains(core::lower(gpu), core::lower(entry.except));
    if (memory >= entry.from_memory && !is_left_out) usual = entry;
  }

  if (max_batch == 0) max_batch = usual.max_batch;
  if (max_tokens == 0) max_tokens = usual.max_tokens;
}

void declare(core::Settings& settings, PassLimits& limits) {
  settings.add("from_memory", limits.from_memory, "Of the smallest GPU that it holds for.");
  settings.add("except", limits.except, "It does not hold for GPUs with this in their name.");
  settings.add("max_batch", limits.max_batch, "The stack's default there.").within(1, 1e6);
  settings.add("max_tokens", limits.max_tokens, "Likewise.").within(1, 1e6);
}

void declare(core::Settings& settings, ServingTraits& serving) {
  settings.add("max_batch", serving.max_batch, "Most sequences in one iteration, on each attention rank.")
      .within(1, 1e6)
      .by_default("as `limits` say, else 256");
  settings.add("max_tokens", serving.max_tokens, "Most tokens in one iteration. A longer prompt goes in chunks.")
      .within(1, 1e6)
      .by_default("as `limits` say, else 8192");
  settings.add("limits", serving.limits, "Defaults of those two by GPU. The last entry that holds counts.");
  settings.add("cache_share", serving.cache_share, "Of the memory left free, the part that holds keys and values.")
      .share();
  settings.add("share_of_whole", serving.share_of_whole,
               "That share is of the whole GPU, and must also hold the weights and the largest pass.");
  settings.add("reserves_output", serving.reserves_output,
               "A request starts only when its whole output has room. If not, the newest is evicted when the cache "
               "fills, and computed again.");
  settings.add("mixes_prompts", serving.mixes_prompts,
               "Prompts share their passes with running answers. If not, the answers stand still meanwhile.");
  settings.add("schedules_ahead", serving.schedules_ahead,
               "It plans each pass while the one before runs, so a new request misses one pass.");
  settings.add("two_batch_overlap", serving.two_batch_overlap,
               "Under `attention_data`, a pass runs as two halves, whose exchanges hide behind each other's kernels.");
  settings.add("weight_speed", serving.weight_speed, "Its reading of weights against a plain copy.").within(0.05, 2);
  settings.add("expert_read_speed", serving.expert_read_speed, "Its reading of experts' weights against others'.")
      .within(0.05, 2);
  settings.add("expert_speed", serving.expert_speed, "Its experts' products against its dense ones.").within(0.05, 2);
  settings.add("cache_speed", serving.cache_speed, "Its reading of the cache against a plain copy.").within(0.05, 2);
  settings.add("decode_speed", serving.decode_speed, "Its attention products for one new token against a large GEMM.")
      .share();
  settings.add("collective_latency", serving.collective_latency, "Latency of its collectives against NCCL's.")
      .within(0, 10);
  settings.add("small_kernels", serving.small_kernels, "Device time in each sublayer for kernels too small to list.");
  settings.add("routing_kernels", serving.routing_kernels, "The same for choosing and sorting a layer's experts.");
  settings.add("eager_call", serving.eager_call,
               "Host time for each kernel of a pass with prompts, which has no graph.");
  settings.add("sequence_call", serving.sequence_call, "Host time for each sequence in each iteration.");
  settings.add("request_time", serving.request_time, "What a request spends in front of the engine,");
  settings.add("tokenize_time", serving.tokenize_time, "and so much more for each token of its prompt.");
  settings.add("load_call", serving.load_call, "Host time to hand a running engine one tensor of new weights.");
  settings.add("start_time", serving.start_time, "To start a replica, without reading its weights.");
}

void declare(core::Settings& settings, MeasuredSteps& measured) {
  settings.add("gpu", measured.gpu, "That they ran on.").required();
  settings.add("experts", measured.experts, "Their models had experts.");
  settings.add("fewest_gpus", measured.fewest_gpus, "Of one of them.").positive();
  settings.add("most_gpus", measured.most_gpus, "Likewise.").positive();
  settings.add("spread", measured.spread, "Typical error of one that the fit did not see.").within(0, 10);
}

void declare(core::Settings& settings, Software& software) {
  settings.typical = [](const core::Node&) { return core::catalog::expanded("software", "megatron"); };
  settings.add("name", software.name, "Shown in results.");
  declare_kernels(settings, software);
  declare_layers(settings, software);
  declare_host(settings, software);
  declare_overlap(settings, software);
  declare_routing(settings, software);
  declare_memory(settings, software);
  settings.add("serving", software.serving, "For jobs of kind serving.");
  settings.add("measured", software.measured, "From a calibration. Jobs like its steps get a narrower error band.");
}

}  // namespace racktwin::workloads
