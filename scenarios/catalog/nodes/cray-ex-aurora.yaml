description: A node of Aurora, with 6 Intel Max GPUs and eight 200 Gb/s NICs
preset: mi300x-platform
gpu: intel-max
gpus: 6
nic_bandwidth: 200 Gb/s
interconnect: {bandwidth: 230 GB/s, links: 5}
per_rack: 64
host: {cores: 104, price: 30000 USD}
liquid_cooled: true
rack_units: 0
weight: 0 kg
sources:
  gpus, nic_bandwidth, interconnect, per_rack, host: estimate
  liquid_cooled: estimate
  rack_units, weight: estimate
