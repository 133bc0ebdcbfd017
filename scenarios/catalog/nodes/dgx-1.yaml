description: 8 V100s in a hybrid cube mesh, with four 100 Gb/s NICs
gpu: v100-sxm-32gb
gpus: 8
nics: 4
nic_bandwidth: 100 Gb/s
interconnect:
  kind: mesh
  bandwidth: 150 GB/s
  links: 6
  efficiency: 0.87
  nvls_efficiency: 0
  launch: 8 us
  hop: 1 us
  chunk: 4 us
  low_latency_ceiling: 39 GB/s
pcie_bandwidth: 16 GB/s
per_rack: 8
host:
  mtbf: 17600 h
  repair: 132.8 h
  cores: 40
  cpu_idle: 90 W
  cpu_busy: 220 W
  dram: 80 W
  nic: 15 W
  other: 200 W
  storage: 100 W
  fan_share: 0.14
  supply_efficiency: 0.96
  price: 40000 USD
  nic_price: 700 USD
  embodied: 826 kg
rack_units: 3
weight: 61 kg
sources:
  gpus, nics, nic_bandwidth, interconnect, pcie_bandwidth, per_rack, host: estimate
  host.mtbf, host.repair: estimate; the DGX H100's
  rack_units, weight: estimate
