description: 8 MI300Xs with Infinity Fabric between each pair, and a 400 Gb/s NIC each
gpu: mi300x
gpus: 8
nics: 8
nic_bandwidth: 400 Gb/s
interconnect:
  kind: mesh
  bandwidth: 448 GB/s
  links: 7
  efficiency: 0.71
  nvls_efficiency: 0
  launch: 12 us
  hop: 1.5 us
  chunk: 3 us
  low_latency_ceiling: 100 GB/s
per_rack: 4
host:
  mtbf: 17600 h
  repair: 132.8 h
  cores: 192
  cpu_idle: 220 W
  cpu_busy: 480 W
  dram: 200 W
  nic: 25 W
  other: 300 W
  storage: 100 W
  fan_share: 0.14
  supply_efficiency: 0.96
  price: 50000 USD
  nic_price: 1500 USD
  embodied: 826 kg
rack_units: 8
weight: 120 kg
sources:
  gpus, nics, nic_bandwidth, interconnect, per_rack, host: estimate
  host.mtbf, host.repair: estimate; the DGX H100's
  rack_units, weight: estimate
