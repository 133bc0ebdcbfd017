description: A node of Frontier, with 4 MI250Xs and a 200 Gb/s NIC each
preset: mi300x-platform
gpu: mi250x
gpus: 4
nics: 4
nic_bandwidth: 200 Gb/s
interconnect: {bandwidth: 200 GB/s, links: 4}
per_rack: 128
host: {cores: 64, cpu_idle: 90 W, cpu_busy: 200 W, dram: 60 W, other: 80 W, price: 15000 USD}
liquid_cooled: true
rack_units: 0
weight: 0 kg
sources:
  gpus, nics, nic_bandwidth, interconnect, per_rack, host: estimate
  liquid_cooled: estimate
  rack_units, weight: estimate
