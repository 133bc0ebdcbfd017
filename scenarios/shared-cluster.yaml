# A month of 64 nodes shared by four teams, with failures. For your own history, replace `arrivals` by
# `job_log: sacct.txt`.
version: 1
name: shared-cluster

cluster: {nodes: 64, node: dgx-h100}

scheduler:
  policy: backfill            # fifo
  fair_share: true
  topology_aware: true
  tenants:
    - {name: tenant-1, share: 2}
    - {name: tenant-4, quota: 256}
  arrivals:
    count: 6000
    rate: 9/h
    daily_swing: 0.5
    duration: 4 h
    lengths: lognormal
    spread: 1.2
    gpus: [1, 4, 8, 32, 128]
    weights: [40, 20, 22, 15, 3]
    tenants: 4
    overestimate: 3
  checkpoint: {every: 1 h, write_time: 20 s}

failures: {node_mtbf: 2000 h, repair: 12 h, restart: 10 min, detection: 2 min}
