# DeepSeek-V3 on 16,384 H100s, for a layout search.
cluster: {nodes: 2048, node: dgx-h100}
jobs:
  - {name: pretrain, model: deepseek-v3-671b, parallelism: auto, batch: {global: 16384, sequence_length: 4096}, tokens: 14.8T}
