# GPT-3 175B on 4,096 A100s. `racktwin layout gpt3-175b.yaml` ranks its layouts, and `run` takes the fastest.
version: 1
name: gpt3-175b-on-4096-a100

cluster: {nodes: 512, node: dgx-a100}

jobs:
  - name: pretrain
    model: gpt3-175b
    parallelism: auto         # or {preset: auto, tensor: [4, 8], zero: 1} to narrow the search
    batch: {global: 4096, sequence_length: 2048}
    tokens: 300B
