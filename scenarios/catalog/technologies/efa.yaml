description: Amazon's Elastic Fabric Adapter
latency: 26.3 us
efficiency: 0.95
job_efficiency: 0.838
further_nic_efficiency: 0.337
message_time: 0.571 us
has_sharp: false
has_ll128: true
switches: [ethernet-100g, ethernet-200g, ethernet-400g, ethernet-800g]
eager_limit: 64 KiB
rendezvous: 17.5 us
sources:
  latency, efficiency, job_efficiency, further_nic_efficiency, message_time: estimate, fitted to published measurements (docs/validation.md)
  has_sharp, has_ll128: estimate
  rendezvous: estimate, fitted to published measurements (docs/validation.md)
  eager_limit: estimate
