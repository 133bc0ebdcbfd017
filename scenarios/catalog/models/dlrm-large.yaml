description: DLRM on Criteo with a frequency threshold of 3, whose tables take 85 GiB
input: [13]
network:
  - {type: linear, channels: 512, activation: true}
  - {type: linear, channels: 256, activation: true}
  - {type: linear, channels: 128, activation: true, name: bottom}
  - type: embedding
    channels: 128
    rows: [45833188, 36747, 1572176, 345139, 11, 2209, 11268, 128, 4, 975, 15, 48937457, 17246,
           11316796, 40094537, 452104, 12607, 105, 36, 7414, 20244, 4, 7115, 1442, 63, 29275261]
  - {type: concat, with: bottom}
  - {type: interaction, channels: 128}
  - {type: linear, channels: 1024, activation: true, repeat: 2}
  - {type: linear, channels: 512, activation: true}
  - {type: linear, channels: 256, activation: true}
  - {type: linear, channels: 1}
sources:
  input, network: NVIDIA/DeepLearningExamples, the defaults of its PyTorch DLRM and the table sizes of its synthetic Criteo specifications
