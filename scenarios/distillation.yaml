# Llama 3 70B teaches a pruned 8B. Try --set jobs.0.sparsity=none.
version: 1
name: distil-and-prune

cluster: {nodes: 16, node: dgx-h100}

jobs:
  - name: distil
    model: llama3-8b
    teacher: llama3-70b
    sparsity: "2:4"
    software: nemo
    parallelism: {tensor: 4, sequence: true}
    batch: {global: 512, sequence_length: 8192}
    tokens: 100B
