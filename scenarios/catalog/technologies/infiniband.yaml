description: NVIDIA InfiniBand
latency: 5.24 us
efficiency: 0.985
has_sharp: true
has_ll128: true
switches: [sb7800, qm8700, qm9700, q3400]
sources:
  latency, efficiency: estimate, fitted to published measurements (docs/validation.md)
  has_sharp, has_ll128: estimate
