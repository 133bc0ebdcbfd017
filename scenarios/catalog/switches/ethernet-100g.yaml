description: Ethernet, 128 ports of 100 Gb/s
radix: 128
port_bandwidth: 100 Gb/s
latency: 600 ns
rack_units: 2
power: 500 W
optic_power: 3.5 W
price: 25000 USD
optic_price: 120 USD
cable_price: 40 USD
embodied: 600 kg
sources:
  price, optic_price, cable_price: estimate for 2025
  radix, port_bandwidth, latency, rack_units, power, optic_power, embodied: estimate
