description: SGLang 0.5, whose prompts have passes of their own
preset: vllm
serving:
  limits:
    - {max_batch: 1024, max_tokens: 2048}
    - {from_memory: 35 GiB, max_batch: 1024, max_tokens: 8192}
    - {from_memory: 160 GiB, max_batch: 1024, max_tokens: 16384}
  mixes_prompts: false
  small_kernels: 23.9 us
  eager_call: 42.2 us
sources:
  serving.small_kernels, serving.eager_call: estimate, fitted to published measurements (docs/validation.md)
  serving.limits: sgl-project/sglang, python/sglang/srt/server_args.py, for the tokens; the batch is an estimate
  serving.mixes_prompts: estimate
