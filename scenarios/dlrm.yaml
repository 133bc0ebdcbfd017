# A recommender whose 85 GiB of tables are sharded over the GPUs. Try --set cluster.nodes=4.
version: 1
name: dlrm-on-criteo

cluster: {nodes: 2, node: dgx-a100}

jobs:
  - {name: clicks, model: dlrm-large, precision: fp16, batch: {global: 65536}, samples: 4.2B}
