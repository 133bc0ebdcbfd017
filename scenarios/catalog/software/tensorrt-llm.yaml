description: NVIDIA TensorRT-LLM 0.12 to 1.1, with in-flight batching
gemm_speed: 1.02
attention_speed: 0.938
elementwise_passes: 1.09
loss_passes: 3
cast_passes: 0.43
routing_passes: 2
kernel_call: 3 us
step_overhead: 0.257 ms
fabric_efficiency: 0.785
logit_width: 8 B
reserve: 2 GiB
serving:
  limits: [{max_batch: 2048, max_tokens: 8192}]
  cache_share: 0.9
  reserves_output: true
  schedules_ahead: true
  weight_speed: 0.925
  expert_speed: 0.796
  expert_read_speed: 0.945
  cache_speed: 1.09
  decode_speed: 0.184
  collective_latency: 0.577
  small_kernels: 6.06 us
  routing_kernels: 15.4 us
  eager_call: 58 us
  sequence_call: 4.99 us
  request_time: 10.4 ms
  tokenize_time: 3 us
  load_call: 0.5 ms
  start_time: 60 s
sources:
  gemm_speed, attention_speed, elementwise_passes, step_overhead, serving.weight_speed, serving.expert_speed, serving.expert_read_speed, serving.cache_speed, serving.decode_speed, serving.collective_latency, serving.small_kernels, serving.routing_kernels, serving.eager_call, serving.sequence_call, serving.request_time: estimate, fitted to published measurements (docs/validation.md)
  serving.cache_share, serving.reserves_output: nvidia.github.io/TensorRT-LLM, its pages on the KV cache and on runtime options
  loss_passes, cast_passes, routing_passes, kernel_call, fabric_efficiency, logit_width, reserve, serving.limits, serving.schedules_ahead, serving.tokenize_time, serving.load_call, serving.start_time: estimate
