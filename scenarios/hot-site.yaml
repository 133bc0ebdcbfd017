# A summer month of training in Phoenix behind a 2 MW meter, with twenty minutes without cooling.
# Try --set facility.weather=lulea, --set facility.cooling=direct-liquid or --set cluster.power_cap=500W.
version: 1
name: air-cooled-in-phoenix
start: 2025-07-01T00:00-07:00

cluster: {nodes: 192, node: dgx-h100}

facility:
  cooling: air-economizer
  weather: phoenix
  power_limit: 2 MW
  cooling_outages:
    - {at: 10 days, duration: 20 min}
  grid:
    carbon: us-west4
    demand_charge: 15 USD/kW
    price:
      rate: 0.07 USD/kWh
      time_zone: America/Phoenix
      periods:
        - {from_hour: 15, to_hour: 20, price: 0.16 USD/kWh, weekdays_only: true}

jobs:
  - name: pretrain
    model: llama3-70b
    software: nemo
    parallelism: {tensor: 4, pipeline: 4, virtual_stages: 5, context: 2, sequence: true}
    batch: {global: 1536, sequence_length: 8192}
    tokens: 4T
