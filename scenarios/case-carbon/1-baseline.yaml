# A case study (docs/case-studies.md): one job, improved step by step. `racktwin compare *.yaml` shows all five.
version: 1
name: baseline

cluster: {nodes: 32, node: dgx-1}

facility:
  cooling: air-chiller
  weather: ashburn
  grid: {carbon: us-east4}

jobs:
  - name: pretrain
    model: llama2-13b
    parallelism: {tensor: 4, pipeline: 2, virtual_stages: 4, sequence: true}
    batch: {global: 1024, sequence_length: 4096}
    precision: fp16
    tokens: 300B
