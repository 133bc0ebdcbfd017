# A thousand designs that all differ in hardware, each with its layout search.
cluster: {nodes: 32, node: dgx-h100}
jobs:
  - {name: pretrain, model: llama3-70b, software: nemo, parallelism: auto, batch: {global: 1536, sequence_length: 8192}, tokens: 2T}
plan:
  choices:
    gpu: [a100-sxm-80gb, h100-sxm-80gb, h200-sxm-141gb, b200-sxm-180gb]
    nodes: [32, 48, 64, 96, 128]
    oversubscription: [1, 2, 3, 4, 7]
    nics: [4, 8]
    cap: [300 W, 325 W, 350 W, 375 W, 400 W]
