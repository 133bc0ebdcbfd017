description: Spectrum-4 Ethernet, 64 ports of 800 Gb/s
preset: ethernet-800g
power: 940 W
price: 70000 USD
optic_price: 1200 USD
sources:
  power: second-hand, NVIDIA's SN5600 specifications
  price, optic_price: estimate for 2026
