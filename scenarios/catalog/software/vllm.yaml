description: vLLM 0.10, with paged attention
preset: tensorrt-llm
gemm_speed: 0.876
step_overhead: 0.446 ms
serving:
  max_batch: 1024
  reserves_output: false
  cache_speed: 0.929
  collective_latency: 0.596
  sequence_call: 15.9 us
sources:
  gemm_speed, step_overhead, serving.cache_speed, serving.collective_latency, serving.sequence_call: estimate, fitted to published measurements on MI300X (docs/validation.md)
  serving.max_batch, serving.reserves_output: estimate
