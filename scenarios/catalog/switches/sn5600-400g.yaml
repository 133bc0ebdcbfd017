description: The SN5600 as 128 ports of 400 Gb/s
preset: ethernet-400g
power: 940 W
price: 70000 USD
optic_price: 650 USD
sources:
  power: second-hand, NVIDIA's SN5600 specifications
  price, optic_price: estimate for 2026
