description: NDR InfiniBand, 64 ports of 400 Gb/s
radix: 64
port_bandwidth: 400 Gb/s
latency: 200 ns
rack_units: 1
power: 747 W
optic_power: 8 W
price: 40000 USD
optic_price: 700 USD
cable_price: 100 USD
embodied: 300 kg
ports_a_module: 2
sources:
  radix, port_bandwidth, power: second-hand, NVIDIA's QM9700 specifications
  optic_power: second-hand, NVIDIA's MMA4Z00 transceiver pages
  price: second-hand, resellers' quotes of August 2024
  optic_price, cable_price: estimate for 2025
  latency, rack_units, embodied: estimate
  ports_a_module: estimate
