# A model of your own as a list of layers: ViT-B/16. `model:` can also name a YAML file that holds this section.
version: 1
name: own-model

cluster: {node: dgx-h100}

jobs:
  - name: vit
    model:
      name: vit-b16
      input: [3, 224, 224]    # channels, then sides
      network:
        - {type: conv, channels: 768, kernel: 16, stride: 16}
        - {type: transformer, heads: 12, repeat: 12}
        - {type: global-pool, norm: layer}
        - {type: linear, channels: 1000}
    batch: {global: 4096, micro: 256}
    samples: 384M
