#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/settings/settings.hpp"

namespace racktwin::workloads {

enum class Dispatcher { all_to_all, deepep, hybridep };
inline core::Names names(Dispatcher /*unused*/) { return {"alltoall", "deepep", "hybridep"}; }

/// What selective recomputation can repeat.
enum class Module { scores, norm, latent, expert_activation, mlp, experts, shared_experts };
inline core::Names names(Module /*unused*/) {
  return {"scores", "norm", "latent", "expert-activation", "mlp", "experts", "shared-experts"};
}

/// The steps that a calibration fitted a stack to.
struct MeasuredSteps {
  std::string gpu;
  bool experts = false;
  int fewest_gpus = 1;
  int most_gpus = 1;
  double spread = 0;
};

/// What a stack allows in one pass by default, on GPUs of some size.
struct PassLimits {
  Bytes from_memory;
  std::string except;  // A part of the names of GPUs that it leaves out.
  int max_batch = 256;
  int max_tokens = 8192;
};

/// How a stack schedules requests, and what that costs.
struct ServingTraits {
  int max_batch = 0;  // Both are zero until they are written or settled.
  int max_tokens = 0;
  std::vector<PassLimits> limits;
  double cache_share = 0.9;
  bool share_of_whole = false;
  bool reserves_output = true;
  bool mixes_prompts = true;
  bool schedules_ahead = false;
  bool two_batch_overlap = false;
  double weight_speed = 1;
  double expert_speed = 1;
  double expert_read_speed = 1;
  double cache_speed = 1;
  double decode_speed = 1;
  double collective_latency = 1;
  Seconds small_kernels;
  Seconds routing_kernels;
  Seconds eager_call;
  Seconds sequence_call;
  Seconds request_time;
  Seconds tokenize_time;
  Seconds load_call;
  Seconds start_time;

  /// Takes the limits that were not written from the last entry that holds for this GPU.
  void settle_limits(const std::string& gpu, Bytes memory);
};

/// What a stack fuses, overlaps, stores and costs on the host. The defaults describe a stack with no waste
/// and no overlap.
struct Software {
  std::string name = "custom";

  double kernel_speed = 1;
  double gemm_speed = 1;
  bool native_attention = true;
  double attention_speed = 1;
  double elementwise_passes = 1;
  double score_passes = 1;
  double loss_passes = 1;
  double cast_passes = 1;
  double routing_passes = 1;
  double scan_passes = 1;
  double optimizer_passes = 1;
  bool fused_accumulation = true;
  bool selective_by_operator = false;
  bool recompute_stops_early = false;
  std::vector<Module> recompute_modules{Module::scores};
  std::vector<Module> recompute_to_fit;
  bool masked_flash = true;
  double convolution_speed = 1;
  double layer_passes = 1;
  double instance_norm_passes = 1;
  double embedding_passes = 1;
  double transpose_passes = 0;

  Seconds kernel_call;
  Seconds collective_call;
  Seconds routing_call;
  Seconds expert_call;
  Seconds slice_call;
  Seconds pass_overhead;
  Seconds step_overhead;
  double jitter = 0;
  bool cuda_graphs = false;
  double graph_share = 0;

  double tensor_overlap = 0;
  double context_overlap = 0;
  bool overlap_input_gradient = false;
  bool overlap_gradients = false;
  bool overlap_parameters = false;
  bool overlap_pipeline = false;
  double overlap_slowdown = 0;
  int prefetch = 1;
  Bytes bucket = 25 * mebibyte;
  double fabric_efficiency = 1;
  double link_spread = 0;
  double layer_latency = 1;
  bool gathers_fp8 = false;
  double context_imbalance = 0;
  bool balance_stages = false;
  bool split_experts = false;

  bool dispatch_by_node = false;
  std::optional<Dispatcher> dispatcher;
  Dispatcher usual_dispatcher = Dispatcher::deepep;  // Under `dispatch_by_node`, on the job's hardware.
  double routing_spread = 0.25;
  double topic_spread = 0;
  Seconds routing_stall;
  double deepep_speed = 1;
  double deepep_latency = 1;
  double fused_routing = 1;
  bool expert_overlap = false;
  double expert_overlap_share = 1;
  bool narrow_dispatch = false;
  bool narrow_activations = false;

  Bytes gradient_width{4};
  Bytes reduce_width{4};
  Bytes optimizer_state{12};
  Bytes logit_width{6};
  bool split_logits = true;
  double activation_overhead = 1;
  Bytes reserve;

  ServingTraits serving;
  std::optional<MeasuredSteps> measured;

  [[nodiscard]] Dispatcher dispatches_by() const {
    return dispatcher.value_or(dispatch_by_node ? usual_dispatcher : Dispatcher::all_to_all);
  }
  /// What the host spends on work that takes it `eagerly` without graphs.
  [[nodiscard]] Seconds on_the_host(Seconds eagerly) const { return cuda_graphs ? graph_share * eagerly : eagerly; }
};

void declare(core::Settings& settings, PassLimits& limits);
void declare(core::Settings& settings, ServingTraits& serving);
void declare(core::Settings& settings, MeasuredSteps& measured);
void declare(core::Settings& settings, Software& software);

}  // namespace racktwin::workloads
