# H100s in fp8, in place of four times as many V100s.
extends: 2-model.yaml
name: machine

cluster: {nodes: 8, node: dgx-h100}

jobs:
  - name: pretrain
    model: llama2-7b
    batch: {global: 1024, sequence_length: 4096}
    precision: fp8
    tokens: 300B
