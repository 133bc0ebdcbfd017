# InfiniBand or Ethernet for 4,608 GB300s? `racktwin sweep case-fabric.yaml`
version: 1
name: fabrics-for-4608-gb300

cluster: {nodes: 1152, node: gb300-nvl72}

jobs:
  - name: pretrain
    model: deepseek-v3-671b
    tokens: 15T
    precision: fp8
    parallelism: auto
    batch: {global: 18432, sequence_length: 4096}

sweep:
  vary:
    fabric:
      - {technology: quantum-x800}
      - {technology: quantum-x800, oversubscription: 3}
      - {technology: spectrum-x}
      - {technology: spectrum-x, nic_ports: 2}
      - {technology: roce, nic_ports: 2}
      - {technology: roce, nic_ports: 2, oversubscription: 3}
