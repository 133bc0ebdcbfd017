description: NVIDIA A100, taken as the SXM4 with 80 GB
preset: a100-sxm-80gb
device_names: []
