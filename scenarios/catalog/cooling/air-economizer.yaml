description: Outdoor air with adiabatic cooling, and air-cooled chillers for the rest
preset: air-chiller
air: {supply: 30 °C, approach: 14 K, fan_pressure_pa: 900, economizer: airside, adiabatic: 0.15}
lowest_dew_point: -9 °C
highest_dew_point: 17 °C
price: 9000 USD/kW
sources:
  air, lowest_dew_point, highest_dew_point: estimate
  price: estimate for 2025
