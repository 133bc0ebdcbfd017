description: Single-phase tanks on dry coolers, with no chiller and no node fans
preset: direct-liquid
liquid_share: 1
liquid: {supply: 40 °C, pump_pressure_pa: 300000, adiabatic: 0, chiller: none}
gpu_rise: 32 K
ride_through: 20 min
rack_limit: 200 kW
price: 11000 USD/kW
sources:
  liquid_share, liquid, gpu_rise, ride_through, rack_limit: estimate
  price: estimate for 2025
