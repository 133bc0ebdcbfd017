description: Omni-Path CN5000, 48 ports of 400 Gb/s
radix: 48
port_bandwidth: 400 Gb/s
latency: 110 ns
rack_units: 1
power: 600 W
optic_power: 8 W
price: 28000 USD
optic_price: 600 USD
cable_price: 100 USD
embodied: 300 kg
sources:
  price, optic_price, cable_price: estimate for 2025
  radix, port_bandwidth, latency, rack_units, power, optic_power, embodied: estimate
