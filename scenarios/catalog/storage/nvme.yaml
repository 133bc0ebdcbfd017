description: Local NVMe, as eight 3.84 TB drives in each node
scope: node
units: 8
read: 6 GB/s
write: 3.5 GB/s
latency: 100 us
capacity: 3.84 TB
power: 12 W
price: 600 USD
sources:
  scope, units, read, write, latency, capacity, power, price: estimate for PCIe 4 data-centre drives in 2025
