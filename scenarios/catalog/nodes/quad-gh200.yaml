description: 4 Grace Hopper superchips with NVLink between each pair, and a 200 Gb/s NIC each
preset: dgx-h100
gpu: gh200
gpus: 4
nics: 4
nic_bandwidth: 200 Gb/s
interconnect:
  kind: mesh
  efficiency: 0.788
  nvls_efficiency: 0
per_rack: 16
host: {cpu_idle: 200 W, cpu_busy: 400 W, dram: 60 W, other: 150 W, price: 25000 USD}
liquid_cooled: true
rack_units: 2
weight: 40 kg
sources:
  interconnect.efficiency: estimate, fitted to published measurements (docs/validation.md)
  gpus, nics, nic_bandwidth: second-hand, boeschf/nccl-benchmark-on-alps-2025
  per_rack, host: estimate
  liquid_cooled: estimate
  interconnect.kind, interconnect.nvls_efficiency: estimate
  rack_units, weight: estimate
