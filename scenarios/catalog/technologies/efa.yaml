description: Amazon's Elastic Fabric Adapter
latency: 26.5 us
efficiency: 0.943
has_sharp: false
has_ll128: true
switches: [ethernet-100g, ethernet-200g, ethernet-400g, ethernet-800g]
sources:
  latency, efficiency: estimate, fitted to published measurements (docs/validation.md)
  has_sharp, has_ll128: estimate
