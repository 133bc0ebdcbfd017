description: 8 A100s on NVSwitch, with a 200 Gb/s NIC each
gpu: a100-sxm-80gb
gpus: 8
nics: 8
nic_bandwidth: 200 Gb/s
interconnect:
  kind: nvswitch
  bandwidth: 300 GB/s
  links: 12
  efficiency: 0.788
  nvls_efficiency: 0
  launch: 8.52 us
  hop: 1.04 us
  chunk: 2.43 us
  low_latency_ceiling: 87.7 GB/s
pcie_bandwidth: 32 GB/s
per_rack: 4
host:
  mtbf: 17600 h
  repair: 132.8 h
  cores: 128
  cpu_idle: 160 W
  cpu_busy: 330 W
  dram: 120 W
  nic: 20 W
  other: 330 W
  storage: 100 W
  fan_share: 0.14
  supply_efficiency: 0.96
  price: 40000 USD
  nic_price: 1000 USD
  embodied: 826 kg
rack_units: 6
weight: 123 kg
sources:
  interconnect.efficiency, interconnect.launch, interconnect.hop, interconnect.chunk: estimate, fitted to published measurements (docs/validation.md)
  gpus, nics, nic_bandwidth: second-hand, NVIDIA's DGX SuperPOD reference architecture
  interconnect.bandwidth, interconnect.links: second-hand, stas00/ml-engineering, network/README.md
  host.embodied: second-hand, modelled host parts in SotaroKaneda/MLCarbon
  host.price, host.nic_price: estimate for 2025
  pcie_bandwidth, per_rack, host: estimate
  host.mtbf, host.repair: estimate; the DGX H100's
  interconnect.kind, interconnect.nvls_efficiency, interconnect.low_latency_ceiling: estimate
  rack_units, weight: estimate
