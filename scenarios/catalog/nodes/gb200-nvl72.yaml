description: A tray of 4 Blackwell GPUs; NVLink joins the 18 trays of a rack
preset: dgx-b200
gpu: gb200
gpus: 4
nics: 4
nvlink_domain: 18
interconnect:
  nvls_efficiency: 0.49
per_rack: 18
host: {cpu_idle: 150 W, cpu_busy: 400 W, dram: 60 W, other: 700 W, price: 20000 USD}
sources:
  gpus: stas00/ml-engineering, compute/accelerator/README.md at 00744732
  interconnect: estimate, fitted to published measurements (docs/validation.md)
  nics, nvlink_domain, per_rack, host: estimate; `other` holds the tray's share of the NVLink switches
