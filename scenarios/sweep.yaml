# What a thinner fabric and a power cap cost at three sizes: `racktwin sweep sweep.yaml --out results`.
version: 1
name: llama3-70b-sweep

cluster: {nodes: 128, node: dgx-h100}

jobs:
  - name: pretrain
    model: llama3-70b
    software: nemo
    parallelism: {tensor: 4, pipeline: 4, virtual_stages: 5, context: 2, sequence: true}
    batch: {global: 2048, sequence_length: 8192}
    tokens: 15T

sweep:
  vary:
    size:                     # keys under one label change together
      cluster.nodes: 64..256:x2
      jobs.0.batch.global: 1024..4096:x2
    fabric.oversubscription: [1, 3, 7]
    cluster.power_cap: 400..700:100 W
