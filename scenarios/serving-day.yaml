# A day of chat with a shared system prompt, scaled with its load, beside a training job on the same cluster.
version: 1
name: a-day-of-serving

cluster: {nodes: 3, node: dgx-h100}

jobs:
  - name: chat
    kind: serving
    model: llama3-70b
    gpus: 8
    parallelism: {tensor: 2}
    precision: fp8
    round_trip: 20 ms
    response_cache: 1000
    autoscale: {min: 1, target: 12, cooldown: 15 min}
    requests:
      duration: 1 day
      rate: 2/s
      daily: {swing: 0.8, peak: 14 h}
      input_tokens: 2000
      prefix_tokens: 1200
      prefixes: 20
      distinct: 10M
      output_tokens: 600
      spread: 0.5
  - name: finetune
    model: llama3-8b
    gpus: 16
    batch: {global: 256, sequence_length: 4096}
    tokens: 12B
