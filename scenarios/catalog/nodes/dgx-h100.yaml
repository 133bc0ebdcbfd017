description: 8 H100s on NVSwitch, with a 400 Gb/s NIC each
gpu: h100-sxm-80gb
gpus: 8
nics: 8
nic_bandwidth: 400 Gb/s
interconnect:
  kind: nvswitch
  bandwidth: 450 GB/s
  links: 18
  efficiency: 0.832
  nvls_efficiency: 0.69
  launch: 5.12 us
  hop: 0.769 us
  chunk: 1.44 us
  low_latency_ceiling: 141 GB/s
per_rack: 4
host:
  mtbf: 17600 h
  repair: 132.8 h
  cores: 112
  cpu_idle: 200 W
  cpu_busy: 600 W
  dram: 160 W
  nic: 25 W
  other: 520 W
  storage: 100 W
  fan_share: 0.14
  supply_efficiency: 0.96
  price: 52000 USD
  nic_price: 1500 USD
  embodied: 826 kg
rack_units: 8
weight: 130 kg
sources:
  interconnect.efficiency, interconnect.nvls_efficiency, interconnect.launch, interconnect.hop, interconnect.chunk: estimate, fitted to published measurements (docs/validation.md)
  gpus, nics, nic_bandwidth: second-hand, NVIDIA's DGX SuperPOD reference architecture
  interconnect.bandwidth, interconnect.links: second-hand, stas00/ml-engineering, network/README.md
  host.embodied: second-hand, modelled host parts in SotaroKaneda/MLCarbon
  host.price, host.nic_price: estimate for 2025
  host.nic: second-hand, NVIDIA's ConnectX-7 manual
  host: estimate, set so that a node at full power draws the 7.4 kW metered in MLPerf Training v4.0
  per_rack: estimate
  host.mtbf: second-hand, the other 151 unplanned stops in 54 days on 2,048 nodes, in Meta's Llama 3 paper
  host.repair: the mean of 584 repairs in stepfun-ai/InfiniteHBD-Trace
  interconnect.kind, interconnect.low_latency_ceiling: estimate
  rack_units, weight: estimate
