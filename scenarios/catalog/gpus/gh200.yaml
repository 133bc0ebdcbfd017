description: The GPU of an NVIDIA Grace Hopper superchip, 96 GB
preset: h100-sxm-80gb
usual_node: quad-gh200
device_names: [GH200, H200]
memory: 95 GiB
memory_bandwidth: 4.0 TB/s
on_demand: 0 USD/h
spot: 0 USD/h
sources:
  memory, memory_bandwidth: stas00/ml-engineering, compute/accelerator/README.md at 00744732
  on_demand, spot: estimate; no price is known
