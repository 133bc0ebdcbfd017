description: A cache in 1 TB of each node's memory, which the node's own price and power include
scope: node
read: 100 GB/s
write: 50 GB/s
latency: 1 us
capacity: 1 TB
sources:
  scope, read, write, latency, capacity: estimate
