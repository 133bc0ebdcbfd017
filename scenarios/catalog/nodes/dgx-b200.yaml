description: 8 B200s on NVSwitch, with a 400 Gb/s NIC each
gpu: b200-sxm-180gb
gpus: 8
nics: 8
nic_bandwidth: 400 Gb/s
interconnect:
  kind: nvswitch
  bandwidth: 900 GB/s
  links: 18
  efficiency: 0.81
  nvls_efficiency: 0.594
  launch: 6.74 us
  hop: 1.4 us
  chunk: 3.05 us
  low_latency_ceiling: 280 GB/s
per_rack: 4
host:
  mtbf: 17600 h
  repair: 132.8 h
  cores: 112
  cpu_idle: 220 W
  cpu_busy: 500 W
  dram: 180 W
  nic: 25 W
  other: 500 W
  storage: 100 W
  fan_share: 0.14
  supply_efficiency: 0.96
  price: 80000 USD
  nic_price: 1500 USD
  embodied: 826 kg
rack_units: 10
weight: 142 kg
sources:
  interconnect.efficiency, interconnect.nvls_efficiency, interconnect.launch, interconnect.hop, interconnect.chunk: estimate, fitted to published measurements (docs/validation.md)
  gpus, nics, nic_bandwidth: second-hand, NVIDIA's DGX SuperPOD reference architecture
  interconnect.bandwidth, interconnect.links: second-hand, stas00/ml-engineering, network/README.md
  host.embodied: second-hand, modelled host parts in SotaroKaneda/MLCarbon
  host.price, host.nic_price: estimate for 2025
  per_rack, host: estimate
  host.mtbf, host.repair: estimate; the DGX H100's
  interconnect.kind, interconnect.low_latency_ceiling: estimate
  rack_units, weight: estimate
