description: Luleå, Sweden; subarctic (7)
mean_c: [-9, -9, -5, 1, 7, 13, 16, 14, 9, 3, -3, -7]
daily_range_c: 8
dew_point_c: [-11, -11, -8, -4, 1, 7, 11, 10, 6, 1, -5, -9]
spell_c: 4
elevation_m: 17
utc_offset_h: 1
sources:
  mean_c, daily_range_c, dew_point_c, spell_c, elevation_m, utc_offset_h: estimate
