description: A flat industrial rate
rate: 0.10 USD/kWh
sources:
  rate: estimate for 2025
