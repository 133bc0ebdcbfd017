description: NVIDIA H200 SXM5, 141 GB
preset: h100-sxm-80gb
usual_node: dgx-h200
device_names: [H200]
memory: 140 GiB
memory_bandwidth: 4.8 TB/s
price: 32000 USD
on_demand: 7.91 USD/h
spot: 3.04 USD/h
sources:
  memory, memory_bandwidth: stas00/ml-engineering, compute/accelerator/README.md at 00744732
  on_demand, spot: second-hand, AWS us-east-1 list prices in skypilot-org/skypilot-catalog (p5en); on demand after June 2025, spot before
  price: estimate for 2025
