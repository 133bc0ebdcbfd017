description: A server with two EPYC 7763s, no GPUs, and one 100 Gb/s NIC
preset: cpu
gpu: epyc-7763
host: {disk_bandwidth: 6 GB/s}
sources:
  host: estimate
