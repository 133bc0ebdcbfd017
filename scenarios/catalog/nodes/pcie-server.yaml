description: 8 PCIe cards with no NVLink, and two 400 Gb/s NICs
gpu: h100-pcie-80gb
gpus: 8
nics: 2
nic_bandwidth: 400 Gb/s
interconnect:
  kind: pcie
  bandwidth: 64 GB/s
  links: 1
  efficiency: 0.4
  nvls_efficiency: 0
  launch: 7 us
  hop: 1 us
  chunk: 4 us
  low_latency_ceiling: 20 GB/s
per_rack: 8
host:
  mtbf: 17600 h
  repair: 132.8 h
  cpu_idle: 200 W
  cpu_busy: 400 W
  dram: 120 W
  nic: 25 W
  other: 200 W
  storage: 100 W
  fan_share: 0.14
  supply_efficiency: 0.96
  price: 25000 USD
  nic_price: 1500 USD
  embodied: 826 kg
rack_units: 4
weight: 45 kg
sources:
  gpus, nics, nic_bandwidth, interconnect, per_rack, host: estimate
  host.mtbf, host.repair: estimate; the DGX H100's
  rack_units, weight: estimate
