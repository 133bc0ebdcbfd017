description: NVIDIA A100 SXM4, 40 GB
preset: a100-sxm-80gb
device_names: [A100]
memory: 40 GiB
memory_bandwidth: 1555 GB/s
kernels:
  memory_efficiency: 0.87
price: 11000 USD
on_demand: 4.10 USD/h
spot: 0.92 USD/h
sources:
  memory_bandwidth: pmc.ncbi.nlm.nih.gov/articles/PMC10448217, table 3
  on_demand, spot: second-hand, AWS us-east-1 list prices in skypilot-org/skypilot-catalog (p4d), before June 2025
  memory, kernels: estimate
  price: estimate for 2025
