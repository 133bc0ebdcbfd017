# BLOOM's training on Jean Zay. The PUE, the grid and the tokens are as published; the layout is an estimate.
version: 1
name: bloom

cluster:
  nodes: 48
  node: {gpu: a100-sxm-80gb, nics: 4, nic_bandwidth: 100 Gb/s}
fabric: {technology: omnipath}
facility: {cooling: {pue: 1.2}, grid: {carbon: 57 g/kWh}}

jobs:
  - model: bloom-176b
    software: deepspeed
    parallelism: {tensor: 4, pipeline: 12, zero: 1}
    batch: {global: 2048, micro: 2, sequence_length: 2048}
    recompute: full
    attention: standard
    tokens: 366B
