description: A tray of 4 Blackwell GPUs; NVLink joins the 18 trays of a rack
preset: dgx-b200
gpu: gb200
gpus: 4
nics: 4
nvlink_domain: 18
interconnect:
  nvls_efficiency: 0.497
per_rack: 18
host: {cpu_idle: 150 W, cpu_busy: 400 W, dram: 60 W, other: 700 W, price: 20000 USD}
liquid_cooled: true
nic_slot: 128 GB/s
rack_units: 2
weight: 76 kg
sources:
  interconnect.nvls_efficiency: estimate, fitted to published measurements (docs/validation.md)
  gpus: stas00/ml-engineering, compute/accelerator/README.md at 00744732
  nics, nvlink_domain, per_rack, host: estimate; `other` holds the tray's share of the NVLink switches
  liquid_cooled: docs.nvidia.com/multi-node-nvlink-systems, the tuning guide's page on the system
  nic_slot: estimate; trays are sold with 800 Gb/s NICs
  rack_units, weight: estimate
