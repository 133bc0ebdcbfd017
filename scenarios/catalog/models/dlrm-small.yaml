description: DLRM on Criteo with a frequency threshold of 15, whose tables take 16 GiB
input: [13]
network:
  - {type: linear, channels: 512, activation: true}
  - {type: linear, channels: 256, activation: true}
  - {type: linear, channels: 128, activation: true, name: bottom}
  - type: embedding
    channels: 128
    rows: [7912889, 33823, 17139, 7339, 20046, 4, 7105, 1382, 63, 5554114, 582469, 245828, 11,
           2209, 10667, 104, 4, 968, 15, 8165896, 2675940, 7156453, 302516, 12022, 97, 35]
  - {type: concat, with: bottom}
  - {type: interaction, channels: 128}
  - {type: linear, channels: 1024, activation: true, repeat: 2}
  - {type: linear, channels: 512, activation: true}
  - {type: linear, channels: 256, activation: true}
  - {type: linear, channels: 1}
sources:
  input, network: NVIDIA/DeepLearningExamples, the defaults of its PyTorch DLRM and the table sizes of its synthetic Criteo specifications
