description: Omni-Path, 48 ports of 100 Gb/s
radix: 48
port_bandwidth: 100 Gb/s
latency: 110 ns
rack_units: 1
power: 190 W
optic_power: 3 W
price: 10000 USD
optic_price: 150 USD
cable_price: 60 USD
embodied: 300 kg
sources:
  price, optic_price, cable_price: estimate for 2025
  radix, port_bandwidth, latency, rack_units, power, optic_power, embodied: estimate
