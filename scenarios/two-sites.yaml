# One model trained at two sites over a wide-area link, each with its own hardware, weather and grid.
version: 1
name: two-sites

cluster: {name: virginia, nodes: 8, node: dgx-h100}
facility: {weather: ashburn, grid: {carbon: us-east4}}
wan: {bandwidth: 10 Gb/s, round_trip: 100 ms}

pools:
  - name: finland
    cluster: {nodes: 8, node: dgx-h200}
    facility: {cooling: direct-liquid, weather: helsinki, grid: {carbon: europe-north1}}

jobs:
  - name: pretrain
    model: llama3-8b
    gpus: 64                  # at each site
    parallelism: {tensor: 2, sequence: true}
    batch: {global: 256, sequence_length: 4096}
    tokens: 200B              # over all sites
    federation:
      local_steps: 50         # 1 is plain data parallelism
      compression: 2
      exchange: ring          # or server, with sample, wait_for and straggling
