# A case study (docs/case-studies.md): 100 nodes of A100s, to be grown to 500. Try --set cluster.nodes=500.
version: 1
name: a100-cluster

cluster:
  nodes: 100
  node:
    gpu: a100-sxm-40gb
    gpus: 8
    nics: 8
    nic_bandwidth: 200 Gb/s
    host: {cores: 128, cpu_idle: 180 W, cpu_busy: 400 W}   # two EPYC 7763s

fabric: {technology: infiniband}

facility:
  cooling: hybrid
  weather: ashburn

jobs:
  - {name: hpl, kind: hpl}
  - {name: hpl-mxp, kind: hpl-mxp}
  - {name: a-year-of-training, duration: 1 year}
