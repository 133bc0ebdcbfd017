# The plant of NREL's Energy Systems Integration Facility: warm water with no chiller, and heat that goes first to the
# building, then to dry coolers, then to towers. Its metered PUE has no UPS term.
# The heat reuse and the cycles of concentration are published; the other figures are estimates or the catalog's.
version: 1
name: nrel-esif

cluster: {nodes: 128, node: dgx-h100}    # Stands for its 888 kW of IT.

facility:
  weather: denver
  cooling:
    preset: direct-liquid
    liquid_share: 0.95
    heat_reuse: 10.5%
    concentration_cycles: 12.8
    liquid: {supply: 24 °C, approach: 2 K, range: 11 K, rise: 11 K, economizer: dry-then-tower, adiabatic: 0, chiller: none}
    air: {supply: 27 °C, approach: 5 K, economizer: dry-then-tower, adiabatic: 0, chiller: none}
    dry_cooler: {fan_share: 0.015}       # A thermosyphon, which runs its fans only while it pays.
    electrical: {ups_fixed: 0, ups_linear: 0, ups_quadratic: 0, distribution: 0}

jobs:
  - {duration: 1 year}
