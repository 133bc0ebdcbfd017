description: Rows of 48U racks under overhead trays
rack: {units: 48, load: 1600 kg, air_limit: 30 kW, width: 0.6 m, depth: 1.2 m, price: 2500 USD, pdu_price: 1500 USD}
racks_a_row: 24
rows_a_hall: 20
aisle: 1.8 m
tray: 4 m
media:
  - {name: twisted pair, up_to: 10 Gb/s, reach: 100 m}
  - {name: copper, up_to: 400 Gb/s, reach: 3 m, price: 0.1}
  - {name: copper, up_to: 800 Gb/s, reach: 1.5 m, price: 0.1}
  - {name: active copper, up_to: 400 Gb/s, reach: 5 m, price: 0.4, power: 0.2}
  - {name: active copper, up_to: 1600 Gb/s, reach: 3 m, price: 0.4, power: 0.2}
  - {name: multimode optics, up_to: 400 Gb/s, reach: 50 m, is_optical: true, price: 1, power: 1}
  - {name: single-mode optics, up_to: 400 Gb/s, reach: 2000 m, is_optical: true, price: 1.3, power: 1.13}
  - {name: single-mode optics, up_to: 1600 Gb/s, reach: 500 m, is_optical: true, price: 1, power: 1}
fibre_price: 1 USD
storage_switch: ethernet-200g
in_band_switch: ethernet-100g
management_switch: management
head_node: {rack_units: 2, power: 600 W, price: 15000 USD}
fabric_manager: {rack_units: 2, power: 500 W, price: 30000 USD}
plant: {busway: 1 MW, ups: 2 MW, blocks_a_reserve: 4, coolant_unit: 630 kW, coolant_unit_price: 150 USD/kW, battery_price: 400 USD/kW}
sources:
  rack, racks_a_row, rows_a_hall, aisle, tray, storage_switch, in_band_switch, management_switch: estimate
  media: estimate; single-mode modules draw 17 W against 15 W, second-hand from NVIDIA's transceiver pages
  fibre_price, head_node, fabric_manager, plant: estimate for 2026
