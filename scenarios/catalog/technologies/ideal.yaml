description: No latency and the full line rate, for checks by hand
latency: 0 us
efficiency: 1
has_sharp: true
has_ll128: true
switches: [ideal]
sources:
  latency, efficiency: estimate; no losses
  has_sharp, has_ll128: estimate
