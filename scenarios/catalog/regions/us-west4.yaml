description: Las Vegas
intensity: 357.30 g/kWh
carbon_free_share: 0.64
sources:
  intensity: GoogleCloudPlatform/region-carbon-info, the grid's mean for 2024
  carbon_free_share: the same; it is of Google's own use there, with its contracts
