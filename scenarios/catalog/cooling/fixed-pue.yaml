description: A stated PUE in place of a plant, with air-cooled nodes
preset: air-chiller
pue: 1.2
rack_limit: 1 MW
sources:
  pue, rack_limit: estimate
