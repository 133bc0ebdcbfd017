# When to buy what, from 100 nodes to 500, without moving a cable: `racktwin plan growth.yaml`.
version: 1
name: growth-to-500-nodes
start: 2027-01-01

cluster: {nodes: 100, node: dgx-h100}
facility: {cooling: direct-liquid}

plan:
  growth:
    gpus: 420                 # busy today, on average; or history: usage.csv
    rate: 50%                 # a year
    horizon: 5 years
    every: 1 year             # between purchases
    block: 4                  # nodes come by the rack
    most_nodes: 500
