description: Dearer on weekday afternoons, US Eastern time
rate: 0.08 USD/kWh
time_zone: America/New_York
periods:
  - {from_hour: 14, to_hour: 20, price: 0.17 USD/kWh, weekdays_only: true}
sources:
  rate, periods: estimate for 2025
