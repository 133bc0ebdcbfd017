description: vLLM 0.10 to 0.12, with paged attention
preset: tensorrt-llm
gemm_speed: 0.904
step_overhead: 0.277 ms
serving:
  limits:
    - {max_batch: 256, max_tokens: 2048}
    - {from_memory: 70 GiB, except: a100, max_batch: 1024, max_tokens: 8192}
  reserves_output: false
  share_of_whole: true
  expert_speed: 0.499
  cache_speed: 0.914
  collective_latency: 0.434
  small_kernels: 10.5 us
  routing_kernels: 13.1 us
  eager_call: 31.4 us
  sequence_call: 16.7 us
reserve: 0.75 GiB
sources:
  gemm_speed, step_overhead, serving.expert_speed, serving.cache_speed, serving.collective_latency, serving.small_kernels, serving.routing_kernels, serving.eager_call, serving.sequence_call: estimate, fitted to published measurements (docs/validation.md)
  serving.limits: vllm-project/vllm, vllm/engine/arg_utils.py, for a server
  serving.reserves_output: estimate
  serving.share_of_whole: vllm-project/vllm, vllm/v1/worker/utils.py
  reserve: estimate; what it holds outside PyTorch when it sizes the cache
