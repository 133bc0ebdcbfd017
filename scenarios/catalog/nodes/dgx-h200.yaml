description: 8 H200s on NVSwitch, with a 400 Gb/s NIC each
preset: dgx-h100
gpu: h200-sxm-141gb
