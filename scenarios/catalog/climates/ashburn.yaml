description: Ashburn, Virginia; mixed and humid (4A)
mean_c: [1, 2, 7, 13, 18, 23, 25, 24, 20, 14, 8, 3]
daily_range_c: 11
dew_point_c: [-6, -5, -2, 4, 11, 16, 18, 18, 14, 8, 1, -3]
spell_c: 4.2
elevation_m: 95
utc_offset_h: -5
sources:
  mean_c, daily_range_c, dew_point_c, spell_c, elevation_m, utc_offset_h: estimate
