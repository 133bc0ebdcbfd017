# Llama 2 70B's pretraining. The tokens are as published, and the grid is the US mean of the first LLaMA paper.
# The cluster, the layout and the stack are estimates.
version: 1
name: llama2-70b

cluster: {nodes: 256, node: dgx-a100}
facility: {cooling: {pue: 1.1}, grid: {carbon: 385 g/kWh}}

jobs:
  - model: llama2-70b
    software: fsdp
    parallelism: {tensor: 8, sequence: true, zero: 3}
    batch: {global: 1024, micro: 4, sequence_length: 4096}
    tokens: 2T
