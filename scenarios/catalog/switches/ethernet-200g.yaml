description: Ethernet, 128 ports of 200 Gb/s
radix: 128
port_bandwidth: 200 Gb/s
latency: 600 ns
rack_units: 2
power: 700 W
optic_power: 5 W
price: 35000 USD
optic_price: 300 USD
cable_price: 60 USD
embodied: 600 kg
sources:
  price, optic_price, cable_price: estimate for 2025
  radix, port_bandwidth, latency, rack_units, power, optic_power, embodied: estimate
