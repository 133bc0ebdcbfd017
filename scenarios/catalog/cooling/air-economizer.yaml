description: Outdoor air with adiabatic cooling, and air-cooled chillers for the rest
preset: air-chiller
air: {supply: 29 °C, approach: 14 K, fan_pressure_pa: 1000, economizer: airside, adiabatic: 0.1}
lowest_dew_point: -4.5 °C
highest_dew_point: 23.5 °C
price: 9000 USD/kW
sources:
  air, lowest_dew_point, highest_dew_point: estimate
  price: estimate for 2025
