description: Lustre on NVMe appliances with 8+2 parity, one for every 32 nodes
units_per_node: 0.03125
read: 90 GB/s
write: 80 GB/s
client: 40 GB/s
latency: 500 us
overhead: 1.25
capacity: 368 TB
power: 2.2 kW
price: 300000 USD
sources:
  units_per_node, read, write, client, latency, overhead, capacity, power, price: estimate for 2025
