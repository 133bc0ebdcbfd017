# The cheapest cluster that trains Llama 3 70B on 2T tokens in 30 days under 3 MW: `racktwin plan plan.yaml`.
version: 1
name: llama3-70b-in-30-days

cluster: {nodes: 64, node: dgx-h100}

jobs:
  - name: pretrain
    model: llama3-70b
    software: nemo
    parallelism: auto         # each design gets its fastest layout
    batch: {global: 1536, sequence_length: 8192}
    tokens: 2T

plan:
  choices:                    # any scenario key works here too, such as fabric.technology
    gpu: [a100-sxm-80gb, h100-sxm-80gb, b200-sxm-180gb]
    nodes: [32, 48, 64, 96, 128, 192]
    oversubscription: [1, 3]
    cooling: [air-chiller, direct-liquid]
    site:
      - {name: Virginia, weather: ashburn, carbon: us-east4, price: 0.09 USD/kWh}
      - {name: Finland, weather: helsinki, carbon: europe-north1, price: 0.11 USD/kWh}
  limits:
    deadline: 30 days
    power: 3 MW               # also budget, racks, carbon, and chance: 90%
  minimize: cost              # time, energy, carbon
