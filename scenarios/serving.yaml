# Llama 3 70B behind a chat service. Try --set jobs.0.requests.rate=60/s, or --set jobs.0.parallelism.tensor=2.
version: 1
name: serving-llama3-70b

cluster: {nodes: 2, node: dgx-h100}

jobs:
  - name: chat
    kind: serving
    software: tensorrt-llm    # or vllm
    model: llama3-70b
    parallelism: {tensor: 4}  # the remaining GPUs hold more replicas
    precision: fp8            # int8, fp4; weight_precision narrows the weights alone
    requests:                 # or {trace: FILE}
      count: 20000
      rate: 30/s              # Poisson; without it, all at once
      input_tokens: 1000
      output_tokens: 200
      spread: 0.5
