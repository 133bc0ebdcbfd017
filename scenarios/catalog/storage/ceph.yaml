description: CephFS on NVMe servers with three copies, one for every 8 nodes
units_per_node: 0.125
read: 12 GB/s
write: 9 GB/s
client: 8 GB/s
latency: 1.5 ms
overhead: 3
capacity: 154 TB
power: 700 W
price: 40000 USD
sources:
  units_per_node, read, write, client, latency, overhead, capacity, power, price: estimate for 2025
