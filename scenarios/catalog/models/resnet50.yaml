description: ResNet-50 v1.5 on ImageNet
input: [3, 224, 224]
network:
  - {type: conv, channels: 64, kernel: 7, stride: 2, norm: batch, activation: true}
  - {type: pool, kernel: 3, stride: 2}
  - {type: bottleneck, channels: 256, repeat: 3}
  - {type: bottleneck, channels: 512, stride: 2, repeat: 4}
  - {type: bottleneck, channels: 1024, stride: 2, repeat: 6}
  - {type: bottleneck, channels: 2048, stride: 2, repeat: 3}
  - {type: global-pool}
  - {type: linear, channels: 1000}
sources:
  input, network: estimate; it gives the 25,557,032 parameters and 4.089G multiply-adds that torchvision lists
