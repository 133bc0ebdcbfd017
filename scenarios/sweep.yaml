# What a thinner fabric and a power cap cost at three sizes: `racktwin sweep sweep.yaml --out results`.
extends: llama3-70b.yaml
name: llama3-70b-sweep

sweep:
  vary:
    size:                     # keys under one label change together
      cluster.nodes: 64..256:x2
      jobs.0.batch.global: 1024..4096:x2
    fabric.oversubscription: [1, 3, 7]
    cluster.power_cap: 400..700:100 W
