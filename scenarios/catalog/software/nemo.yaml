description: NVIDIA NeMo of 2024 and 2025, as tuned for its benchmarks
gemm_speed: 0.97
native_attention: true
attention_speed: 0.911
elementwise_passes: 1.38
score_passes: 1.15
loss_passes: 3
cast_passes: 0.669
routing_passes: 3
optimizer_passes: 1.3
fused_accumulation: true
kernel_call: 41.6 us
collective_call: 54 us
routing_call: 987 us
pass_overhead: 450 us
step_overhead: 6.08 ms
jitter: 0.002
tensor_overlap: 0.762
context_overlap: 0.783
overlap_input_gradient: true
overlap_gradients: true
overlap_parameters: true
overlap_pipeline: true
overlap_slowdown: 0.241
fabric_efficiency: 0.781
context_imbalance: 0
gradient_width: 2 B
reduce_width: 2 B
optimizer_state: 12 B
logit_width: 4 B
activation_overhead: 1
reserve: 3 GiB
bucket: 80 MB
split_experts: true
sources:
  gemm_speed, attention_speed, elementwise_passes, score_passes, loss_passes, cast_passes, routing_passes, optimizer_passes, kernel_call, collective_call, routing_call, fabric_efficiency, context_imbalance, pass_overhead, step_overhead, tensor_overlap, overlap_slowdown: estimate, fitted to published measurements (docs/validation.md)
  native_attention, fused_accumulation, jitter, context_overlap, overlap_input_gradient, overlap_gradients, overlap_parameters, overlap_pipeline, gradient_width, reduce_width, optimizer_state, logit_width, activation_overhead, reserve, bucket, split_experts: estimate
