description: HDR InfiniBand, 40 ports of 200 Gb/s
radix: 40
port_bandwidth: 200 Gb/s
latency: 130 ns
rack_units: 1
power: 250 W
optic_power: 5 W
price: 20000 USD
optic_price: 400 USD
cable_price: 80 USD
embodied: 300 kg
sources:
  radix, port_bandwidth, latency: second-hand, NVIDIA's QM8700 specifications
  price, optic_price, cable_price: estimate for 2025
  rack_units, power, optic_power, embodied: estimate
