description: Ethernet for the management network, 48 ports of 1 Gb/s
radix: 48
port_bandwidth: 1 Gb/s
latency: 4000 ns
rack_units: 1
power: 100 W
optic_power: 0 W
price: 3000 USD
optic_price: 0 USD
cable_price: 10 USD
embodied: 300 kg
sources:
  price, optic_price, cable_price: estimate for 2025
  radix, port_bandwidth, latency, rack_units, power, optic_power, embodied: estimate
