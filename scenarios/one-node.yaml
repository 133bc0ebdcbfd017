# Fine-tuning a 70B model on one node, with 4-bit frozen weights and low-rank adapters.
version: 1
name: qlora-on-one-node

cluster: {nodes: 1, node: dgx-h100}

jobs:
  - name: finetune
    model: llama3-70b
    software: pytorch
    lora: {rank: 16, quantized: true}
    parallelism: {zero: 0}
    batch: {global: 64, micro: 1, sequence_length: 4096}
    recompute: full
    tokens: 100M
