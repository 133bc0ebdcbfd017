description: NVIDIA V100 SXM2, 16 GB
preset: v100-sxm-32gb
device_names: [V100, 16GB]
memory: 16 GiB
sources:
  memory: estimate
