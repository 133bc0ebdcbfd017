description: Air handlers on cooling towers, and water-cooled chillers for the rest
preset: air-chiller
air: {supply: 27 °C, approach: 6 K, economizer: tower, chiller: water-cooled}
concentration_cycles: 4
sources:
  air, concentration_cycles: estimate
