description: Warsaw
intensity: 642.88 g/kWh
carbon_free_share: 0.40
sources:
  intensity: GoogleCloudPlatform/region-carbon-info, the grid's mean for 2024
  carbon_free_share: the same; it is of Google's own use there, with its contracts
