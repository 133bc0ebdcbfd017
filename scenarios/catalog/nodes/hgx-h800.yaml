description: 8 H800s on NVSwitch, with a 400 Gb/s NIC each
preset: dgx-h100
gpu: h800
interconnect: {bandwidth: 200 GB/s, links: 8}
sources:
  interconnect: estimate
