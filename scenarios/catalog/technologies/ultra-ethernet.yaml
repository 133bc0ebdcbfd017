description: Ultra Ethernet 1.0, whose NICs spray packets over all paths
preset: roce
job_efficiency: 0.95
efficiency: 0.96
queue_pairs: 256
congested_efficiency: 0.97
sources:
  job_efficiency, efficiency, queue_pairs, congested_efficiency: estimate; no measurement was found
