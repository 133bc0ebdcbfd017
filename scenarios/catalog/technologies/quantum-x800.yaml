description: NVIDIA InfiniBand at 800 Gb/s
preset: infiniband
switches: [q3400]
sources:
  switches: estimate
