# An image classifier with dynamic batching. Try --set jobs.0.max_wait=0ms.
version: 1
name: serving-resnet50

cluster: {node: {gpu: l40s, gpus: 2}}

jobs:
  - name: classify
    kind: serving
    model: resnet50
    precision: fp16
    max_batch: 32
    max_wait: 5 ms
    requests: {count: 100000, rate: 5000/s}
