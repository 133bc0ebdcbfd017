description: Coils in the racks' doors, on dry coolers and air-cooled chillers
preset: air-chiller
air: {supply: 26 °C, approach: 5 K, fan_pressure_pa: 650, pump_pressure_pa: 150000, economizer: dry, adiabatic: 0.35}
rack_limit: 75 kW
price: 10500 USD/kW
sources:
  air, rack_limit: estimate
  price: estimate for 2025
