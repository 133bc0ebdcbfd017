description: Stockholm
intensity: 2.73 g/kWh
carbon_free_share: 1.00
sources:
  intensity: GoogleCloudPlatform/region-carbon-info, the grid's mean for 2024
  carbon_free_share: the same; it is of Google's own use there, with its contracts
