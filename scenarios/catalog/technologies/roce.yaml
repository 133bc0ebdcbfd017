description: RDMA over converged Ethernet, with flows hashed to paths
latency: 5.5 us
efficiency: 0.94
job_efficiency: 0.869
has_sharp: false
has_ll128: true
switches: [ethernet-100g, ethernet-200g, ethernet-400g, ethernet-800g]
routing: hashed
queue_pairs: 48
congested_efficiency: 0.9
sources:
  job_efficiency: estimate, fitted to published measurements (docs/validation.md)
  latency, efficiency, has_sharp, has_ll128: estimate
  routing, queue_pairs: estimate, set to the 60% below; Meta spreads each flow over further queue pairs because of collisions, second-hand from its SIGCOMM 2024 paper
  congested_efficiency: estimate; NVIDIA puts plain Ethernet at 60% of its rate under load, second-hand
