description: Five-year hardware in a fifteen-year plant, without interest
hardware_life: 5 years
plant_life: 15 years
maintenance: 0.04
interest: 0
storage_price: 12000 USD
water_price: 2 USD
sources:
  hardware_life, plant_life, maintenance, interest, storage_price, water_price: estimate for 2025
