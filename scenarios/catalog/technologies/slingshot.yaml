description: HPE Slingshot
latency: 4.77 us
efficiency: 0.98
job_efficiency: 0.8
has_sharp: false
has_ll128: false
switches: [slingshot-11]
shape: dragonfly
balance: 0.98
eager_limit: 16 KiB
rendezvous: 18 us
stall: 600 us
sources:
  latency, efficiency: estimate, fitted to published measurements (docs/validation.md)
  has_sharp, has_ll128: estimate
  job_efficiency: estimate
  rendezvous, stall: estimate, fitted to published measurements (docs/validation.md)
  shape, balance, eager_limit: estimate
