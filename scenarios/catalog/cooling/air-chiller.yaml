description: Air handlers on air-cooled chillers, with no economizer
air: {supply: 24 °C, rise: 15 K, approach: 8 K, range: 6 K, fan_pressure_pa: 600, economizer: none, chiller: air-cooled}
chiller: {carnot_fraction: 0.6}
electrical: {ups_fixed: 0.012, ups_linear: 0.012, ups_quadratic: 0.014, distribution: 0.01, lighting: 0.003}
tower: {approach: 4.5 K, fan_share: 0.01}
dry_cooler: {approach: 6 K, fan_share: 0.04}
gpu_rise: 48 K
ride_through: 2 min
rack_limit: 45 kW
price: 10000 USD/kW
sources:
  air.rise, air.fan_pressure_pa, tower.approach, electrical.distribution: second-hand, within the ranges of Lei and Masanet
  dry_cooler.fan_share: second-hand, a BAC Trillium record in lbl-srg/modelica-buildings
  chiller: estimate, from the COP of a York YT in lbl-srg/modelica-buildings
  price: estimate for 2025
  air, electrical, tower, dry_cooler, gpu_rise, ride_through, rack_limit: estimate
