# Llama 3.1 405B on 16,384 H100s: three tiers of switches, and 126 layers on 16 stages.
version: 1
name: llama3-405b-on-16384-h100

cluster: {nodes: 2048, node: dgx-h100}
fabric: {technology: roce, switch: {preset: ethernet-400g, radix: 64}}

jobs:
  - name: pretrain
    model: llama3-405b
    parallelism: {tensor: 8, pipeline: 16, virtual_stages: 8, zero: 2, sequence: true}
    batch: {global: 2048, micro: 1, sequence_length: 8192}
    tokens: 15T
