description: Cornelis Omni-Path
latency: 5 us
efficiency: 0.9
has_sharp: false
has_ll128: false
switches: [omnipath-100, omnipath-400]
sources:
  latency, efficiency: estimate
  has_sharp, has_ll128: estimate
