# Two jobs on a 3:1 top-of-rack Ethernet fabric that has lost a spine.
# Try --set fabric.routing=ecmp, --set fabric.oversubscription=1 or --set jobs.experts.placement=packed.
version: 1
name: two-jobs-on-a-degraded-fabric

cluster: {nodes: 96, node: dgx-h100}

fabric:
  technology: roce
  rail_optimized: false
  oversubscription: "3:1"
  faults:
    - {switch: spine-0}

jobs:
  - name: experts
    model: qwen3-30b-a3b
    gpus: 256
    placement: spread         # packed, random, or a list of nodes
    parallelism: {expert: 16}
    batch: {global: 2048, sequence_length: 4096}
    tokens: 200B
  - name: dense
    model: llama3-70b
    gpus: 512
    software: torchtitan
    parallelism: {zero: 3}
    batch: {global: 512, sequence_length: 8192}
    recompute: full
    tokens: 100B
