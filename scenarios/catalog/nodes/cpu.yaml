description: A server with no GPUs, and one 100 Gb/s NIC
gpu: cpu
gpus: 1
nics: 1
nic_bandwidth: 100 Gb/s
interconnect: {kind: pcie, bandwidth: 64 GB/s}
storage_nics: 1
per_rack: 32
host: {cores: 128, dram: 80 W, nic: 15 W, other: 60 W, fan_share: 0.1, supply_efficiency: 0.95, price: 6000 USD, nic_price: 700 USD, embodied: 826 kg, mtbf: 17600 h, repair: 132.8 h}
rack_units: 1
weight: 20 kg
sources:
  gpus, nics, nic_bandwidth, interconnect, storage_nics, per_rack, host: estimate
  host.mtbf, host.repair: estimate; the DGX H100's
  rack_units, weight: estimate
