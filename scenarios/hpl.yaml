# The Top500's and the Green500's benchmark, and then its mixed-precision form.
version: 1
name: linpack-on-256-h100

cluster: {nodes: 32, node: dgx-h100}

jobs:
  - {name: hpl, kind: hpl}    # linpack: {size: 1500000, block: 1024, rows: 16}
  - {name: hpl-mxp, kind: hpl-mxp}
