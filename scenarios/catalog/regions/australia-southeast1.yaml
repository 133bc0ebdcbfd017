description: Sydney
intensity: 497.50 g/kWh
carbon_free_share: 0.34
sources:
  intensity: GoogleCloudPlatform/region-carbon-info, the grid's mean for 2024
  carbon_free_share: the same; it is of Google's own use there, with its contracts
