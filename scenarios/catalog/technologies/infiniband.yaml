description: NVIDIA InfiniBand
latency: 5.47 us
efficiency: 0.985
has_sharp: true
has_ll128: true
switches: [sb7800, qm8700, qm9700, q3400]
balance: 0.98
has_manager: true
sources:
  latency, efficiency: estimate, fitted to published measurements (docs/validation.md)
  has_sharp, has_ll128: estimate
  balance, has_manager: estimate
