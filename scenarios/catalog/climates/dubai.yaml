description: Dubai; very hot (0B)
mean_c: [20, 21, 24, 28, 32, 34, 36, 36, 33, 30, 25, 22]
daily_range_c: 10
dew_point_c: [12, 13, 14, 15, 18, 21, 24, 23, 24, 21, 17, 14]
spell_c: 1.8
elevation_m: 10
utc_offset_h: 4
sources:
  mean_c, daily_range_c, dew_point_c, spell_c, elevation_m, utc_offset_h: estimate
