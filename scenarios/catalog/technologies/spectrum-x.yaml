description: NVIDIA's Ethernet, whose switches route each packet by the load
preset: roce
job_efficiency: 0.98
efficiency: 0.975
routing: adaptive
balance: 0.98
congested_efficiency: 0.98
switches: [sn5600-400g, sn5600]
sources:
  efficiency, balance, congested_efficiency: estimate, set to the 95% under load that NVIDIA claims, second-hand
  job_efficiency, routing, switches: estimate
