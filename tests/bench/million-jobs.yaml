# A year of 2,048 nodes at about 90% load, with failures.
cluster: {nodes: 2048, node: dgx-h100}
scheduler:
  policy: backfill
  arrivals:
    count: 1M
    rate: 2740/day
    daily_swing: 0.4
    duration: 6 h
    lengths: lognormal
    spread: 1.2
    gpus: [1, 2, 4, 8, 16, 64, 256, 1024]
    weights: [400, 100, 100, 200, 100, 70, 27, 4.5]
    tenants: 20
    overestimate: 3
  checkpoint: {every: 4 h, write_time: 30 s}
failures: {node_mtbf: 5714 h, repair: 20 h}
