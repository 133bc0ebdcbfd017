description: Phoenix, Arizona; hot and dry (2B)
mean_c: [12.5, 14.0, 20.3, 23.7, 28.8, 34.7, 35.7, 34.6, 33.3, 25.6, 19.3, 12.8]
daily_range_c: [13.5, 13.9, 14.5, 13.5, 13.2, 12.9, 10.8, 10.5, 11.8, 14.6, 16.2, 12.7]
dew_point_c: [-2.5, 0.6, 0.2, -1.6, -0.9, 2.4, 13.5, 14.5, 11.2, 2.6, -0.1, 1.3]
spell_c: 2.7
elevation_m: 337
utc_offset_h: -7
sources:
  mean_c, daily_range_c, dew_point_c, spell_c, elevation_m, utc_offset_h: computed from Climate.OneBuilding.org's TMYx 2007-2021 year for Sky Harbor
