description: Eemshaven
intensity: 208.81 g/kWh
carbon_free_share: 0.83
sources:
  intensity: GoogleCloudPlatform/region-carbon-info, the grid's mean for 2024
  carbon_free_share: the same; it is of Google's own use there, with its contracts
