description: HDFS on servers of twelve hard disks with three copies, one for every 4 nodes
units_per_node: 0.25
read: 1.8 GB/s
write: 1.5 GB/s
client: 3 GB/s
latency: 10 ms
overhead: 3
capacity: 216 TB
power: 450 W
price: 15000 USD
sources:
  units_per_node, read, write, client, latency, overhead, capacity, power, price: estimate for 2025
