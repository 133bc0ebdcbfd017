description: Megatron-Core with Transformer Engine, as of 2025, with every overlap on
gemm_speed: 0.983
native_attention: true
attention_speed: 0.911
elementwise_passes: 1.37
score_passes: 1.15
loss_passes: 3
cast_passes: 0.665
routing_passes: 2.89
optimizer_passes: 1.3
fused_accumulation: true
kernel_call: 41 us
collective_call: 54.2 us
routing_call: 3454.1792 us
pass_overhead: 450 us
step_overhead: 6.17 ms
jitter: 0.002
tensor_overlap: 0.794
context_overlap: 0.791
overlap_input_gradient: true
overlap_gradients: true
overlap_parameters: true
overlap_pipeline: true
overlap_slowdown: 0.238
fabric_efficiency: 0.785
context_imbalance: 0
gradient_width: 4 B
reduce_width: 2 B
optimizer_state: 12 B
logit_width: 4 B
activation_overhead: 1
reserve: 3 GiB
bucket: 80 MB
dispatch_by_node: true
sources:
  gemm_speed, attention_speed, elementwise_passes, score_passes, loss_passes, cast_passes, routing_passes, optimizer_passes, kernel_call, collective_call, routing_call, fabric_efficiency, context_imbalance, pass_overhead, step_overhead, tensor_overlap, overlap_slowdown: estimate, fitted to published measurements (docs/validation.md)
  native_attention, fused_accumulation, jitter, context_overlap, overlap_input_gradient, overlap_gradients, overlap_parameters, overlap_pipeline, gradient_width, reduce_width, optimizer_state, logit_width, activation_overhead, reserve, bucket, dispatch_by_node: estimate
