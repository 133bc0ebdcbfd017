description: Tokyo, Japan; warm and humid (3A)
mean_c: [5, 6, 9, 14, 19, 22, 26, 27, 23, 18, 13, 8]
daily_range_c: 8
dew_point_c: [-4, -3, 1, 7, 13, 17, 22, 22, 19, 12, 6, -1]
spell_c: 2.5
elevation_m: 25
utc_offset_h: 9
sources:
  mean_c, daily_range_c, dew_point_c, spell_c, elevation_m, utc_offset_h: estimate
