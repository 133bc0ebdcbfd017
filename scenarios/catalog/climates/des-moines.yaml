description: Des Moines, Iowa; cold (5A)
mean_c: [-5, -3, 4, 11, 17, 22, 24, 23, 19, 12, 4, -2]
daily_range_c: 11
dew_point_c: [-10, -8, -2, 3, 10, 16, 19, 18, 13, 5, -2, -7]
spell_c: 5
elevation_m: 290
utc_offset_h: -6
sources:
  mean_c, daily_range_c, dew_point_c, spell_c, elevation_m, utc_offset_h: estimate
