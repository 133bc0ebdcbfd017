# Cleaning and deduplicating 200 TB of text on CPU nodes. Try --set jobs.0.preparation.skew=50.
version: 1
name: prepare-a-corpus

cluster: {nodes: 64, node: epyc-7763}

jobs:
  - name: prepare
    kind: preparation
    preparation:
      input: 200 TB
      map_rate: 10 MB/s       # of one core; measure yours
      shuffle: 0.4            # against the input
      reduce_rate: 40 MB/s
      output: 0.15
      read_bandwidth: 2 GB/s  # of one node
