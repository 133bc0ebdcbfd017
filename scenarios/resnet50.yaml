# ResNet-50 on ImageNet for 90 epochs. To compare machines, try
#   --set cluster.node=tpu-v4 --set cluster.nodes=8 --set jobs.0.software=maxtext
#   --set cluster.node=epyc-7763 --set cluster.nodes=32
version: 1
name: resnet50-on-32-gpus

cluster: {nodes: 4, node: dgx-a100}

jobs:
  - name: imagenet
    model: resnet50           # nnunet-2d, nnunet-3d, unet3d, bert-large
    software: pytorch
    precision: bf16
    batch: {global: 4096}
    samples: 115M
    gradients: horovod        # all-reduce, or {method: parameter-server, servers: 2}
