# Llama 3 70B on a slice of 256 TPU v5p chips. For two slices joined by the hosts' network, try
#   --set cluster.node.nvlink_domain=32 --set jobs.0.parallelism.shard_group=32
version: 1
name: llama3-70b-on-tpu-v5p

cluster: {nodes: 64, node: tpu-v5p}   # a node is a host; tpu-v4, tpu-v5e
fabric: {technology: roce}

jobs:
  - name: pretrain
    model: llama3-70b
    software: maxtext
    parallelism: {tensor: 4, sequence: true, zero: 3}
    batch: {global: 512, micro: 2, sequence_length: 8192}
    tokens: 100B
