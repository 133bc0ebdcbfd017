description: NVIDIA V100, taken as the SXM2 with 32 GB
preset: v100-sxm-32gb
device_names: []
