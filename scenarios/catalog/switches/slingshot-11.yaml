description: HPE Slingshot, 64 ports of 200 Gb/s
radix: 64
port_bandwidth: 200 Gb/s
latency: 350 ns
rack_units: 1
power: 300 W
optic_power: 5 W
price: 25000 USD
optic_price: 400 USD
cable_price: 80 USD
embodied: 300 kg
sources:
  price, optic_price, cable_price: estimate for 2025
  radix, port_bandwidth, latency, rack_units, power, optic_power, embodied: estimate
