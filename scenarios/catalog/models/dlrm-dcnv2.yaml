description: MLPerf Training's DLRM with a cross network and multi-hot inputs
input: [13]
network:
  - {type: linear, channels: 512, activation: true}
  - {type: linear, channels: 256, activation: true}
  - {type: linear, channels: 128, activation: true, name: bottom}
  - type: embedding
    channels: 128
    rows: [40000000, 39060, 17295, 7424, 20265, 3, 7122, 1543, 63, 40000000, 3067956, 405282, 10,
           2209, 11938, 155, 4, 976, 14, 40000000, 40000000, 40000000, 590152, 12973, 108, 36]
    lookups: [3, 2, 1, 2, 6, 1, 1, 1, 1, 7, 3, 8, 1, 6, 9, 5, 1, 1, 1, 12, 100, 27, 10, 3, 1, 1]
  - {type: concat, with: bottom}
  - {type: cross, inner: 512, repeat: 3}
  - {type: linear, channels: 1024, activation: true, repeat: 2}
  - {type: linear, channels: 512, activation: true}
  - {type: linear, channels: 256, activation: true}
  - {type: linear, channels: 1}
sources:
  input, network: second-hand, launch scripts of MLPerf's recommendation_v2 benchmark
