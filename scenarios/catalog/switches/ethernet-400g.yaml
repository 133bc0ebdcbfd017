description: Ethernet, 128 ports of 400 Gb/s
radix: 128
port_bandwidth: 400 Gb/s
latency: 600 ns
rack_units: 2
power: 950 W
optic_power: 8 W
price: 55000 USD
optic_price: 550 USD
cable_price: 100 USD
embodied: 600 kg
ports_a_module: 2
sources:
  price, optic_price, cable_price: estimate for 2025
  radix, port_bandwidth, latency, rack_units, power, optic_power, embodied: estimate
  ports_a_module: estimate
