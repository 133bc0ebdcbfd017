#pragma once

#include <string>

#include "core/settings.hpp"

namespace racktwin::workloads {

/// What a training stack fuses, overlaps, stores and costs on the host. The defaults describe a stack with no waste
/// and no overlap.
struct Software {
  std::string name = "custom";

  double gemm_speed = 1;
  bool native_attention = true;
  double attention_speed = 1;
  double elementwise_passes = 1;
  double score_passes = 1;
  double loss_passes = 1;
  double cast_passes = 1;
  double routing_passes = 1;
  double optimizer_passes = 1;
  bool fused_accumulation = true;
  bool selective_by_operator = false;

  Seconds kernel_call;
  Seconds collective_call;
  Seconds routing_call;
  Seconds pass_overhead;
  Seconds step_overhead;
  double jitter = 0;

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
  double context_imbalance = 0;
  bool balance_stages = false;
  bool split_experts = false;
  bool dispatch_by_node = false;

  Bytes gradient_width{4};
  Bytes reduce_width{4};
  Bytes optimizer_state{12};
  Bytes logit_width{6};
  bool split_logits = true;
  double activation_overhead = 1;
  Bytes reserve;
};

void declare(core::Settings& settings, Software& software);

}  // namespace racktwin::workloads
