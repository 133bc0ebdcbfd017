description: XDR InfiniBand, 144 ports of 800 Gb/s
radix: 144
port_bandwidth: 800 Gb/s
latency: 200 ns
rack_units: 4
power: 2900 W
optic_power: 14 W
price: 140000 USD
optic_price: 1300 USD
cable_price: 120 USD
embodied: 1200 kg
ports_a_module: 2
sources:
  radix, port_bandwidth, power: second-hand, NVIDIA's XDR switch manual
  price, optic_price, cable_price: estimate for 2025
  latency, rack_units, optic_power, embodied: estimate
  ports_a_module: estimate
