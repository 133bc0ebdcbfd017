description: Cold plates for the chips and air for the rest, on towers and water-cooled chillers
preset: evaporative
liquid_share: 0.7
liquid: {supply: 30 °C, rise: 10 K, approach: 4 K, range: 10 K, pump_pressure_pa: 250000, economizer: tower, chiller: water-cooled}
concentration_cycles: 5
gpu_rise: 28 K
ride_through: 5 min
rack_limit: 100 kW
price: 11000 USD/kW
sources:
  liquid_share, liquid, concentration_cycles, gpu_rise, ride_through, rack_limit: estimate
  price: estimate for 2025
