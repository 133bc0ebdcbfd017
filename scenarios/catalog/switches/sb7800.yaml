description: EDR InfiniBand, 36 ports of 100 Gb/s
radix: 36
port_bandwidth: 100 Gb/s
latency: 90 ns
rack_units: 1
power: 136 W
optic_power: 2.5 W
price: 12000 USD
optic_price: 150 USD
cable_price: 60 USD
embodied: 300 kg
sources:
  price, optic_price, cable_price: estimate for 2025
  radix, port_bandwidth, latency, rack_units, power, optic_power, embodied: estimate
