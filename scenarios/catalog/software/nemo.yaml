description: NVIDIA NeMo of 2024 and 2025, as tuned for its benchmarks
gemm_speed: 0.969
native_attention: true
attention_speed: 0.769
elementwise_passes: 1.27
score_passes: 1.21
loss_passes: 3
cast_passes: 0.713
routing_passes: 11
optimizer_passes: 1.3
fused_accumulation: true
kernel_call: 40 us
collective_call: 37.6 us
pass_overhead: 445 us
step_overhead: 8.13 ms
jitter: 0.002
tensor_overlap: 0.782
context_overlap: 0.69
overlap_input_gradient: true
overlap_gradients: true
overlap_parameters: true
overlap_pipeline: true
overlap_slowdown: 0.244
gradient_width: 4 B
reduce_width: 2 B
optimizer_state: 12 B
logit_width: 4 B
activation_overhead: 1
reserve: 3 GiB
bucket: 80 MB
split_experts: true
sources:
  gemm_speed, attention_speed, elementwise_passes, score_passes, loss_passes, cast_passes, routing_passes, optimizer_passes, kernel_call, collective_call, pass_overhead, step_overhead, tensor_overlap, overlap_slowdown: estimate, fitted to published measurements (docs/validation.md)
  native_attention, fused_accumulation, jitter, context_overlap, overlap_input_gradient, overlap_gradients, overlap_parameters, overlap_pipeline, gradient_width, reduce_width, optimizer_state, logit_width, activation_overhead, reserve, bucket, split_experts: estimate
