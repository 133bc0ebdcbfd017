description: 16 V100s on NVSwitch, with eight 100 Gb/s NICs
preset: dgx-1
gpus: 16
nics: 8
interconnect: {kind: nvswitch}
per_rack: 2
host: {cores: 48, other: 1200 W, price: 120000 USD}
rack_units: 10
weight: 154 kg
sources:
  gpus, nics, interconnect, per_rack, host: estimate
  rack_units, weight: estimate
