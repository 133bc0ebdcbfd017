description: Cold plates on dry coolers with adiabatic assist, and air-cooled chillers for the rest
preset: air-chiller
liquid_share: 0.87
liquid: {supply: 42 °C, rise: 10 K, approach: 4 K, range: 10 K, pump_pressure_pa: 250000, economizer: dry, adiabatic: 0.7, chiller: air-cooled}
air: {supply: 27 °C, approach: 6 K, economizer: dry, adiabatic: 0.7}
gpu_rise: 28 K
ride_through: 5 min
rack_limit: 150 kW
price: 11500 USD/kW
sources:
  liquid_share, liquid.approach: second-hand, a GB300 rack's split and a Vertiv CDU's rating
  liquid, air, gpu_rise, ride_through, rack_limit: estimate
  price: estimate for 2025
