description: Ethernet, 64 ports of 800 Gb/s
radix: 64
port_bandwidth: 800 Gb/s
latency: 600 ns
rack_units: 2
power: 950 W
optic_power: 15 W
price: 55000 USD
optic_price: 1000 USD
cable_price: 120 USD
embodied: 600 kg
sources:
  price, optic_price, cable_price: estimate for 2025
  radix, port_bandwidth, latency, rack_units, power, optic_power, embodied: estimate
