description: NVIDIA InfiniBand
latency: 3.5 us
efficiency: 0.975
has_sharp: true
has_ll128: true
switches: [sb7800, qm8700, qm9700, q3400]
sources:
  latency, efficiency: estimate, fitted to published measurements (docs/validation.md)
  has_sharp, has_ll128: estimate
