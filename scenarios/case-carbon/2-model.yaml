# A smaller model on the same tokens. Whether it is good enough is for you to judge.
extends: 1-baseline.yaml
name: model

jobs:
  - name: pretrain
    model: llama2-7b
    parallelism: {tensor: 4, sequence: true}
    batch: {global: 1024, sequence_length: 4096}
    precision: fp16
    tokens: 300B
