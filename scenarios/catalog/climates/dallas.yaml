description: Dallas, Texas; warm and humid (3A)
mean_c: [8, 10, 15, 19, 23, 28, 30, 30, 26, 20, 14, 9]
daily_range_c: 11
dew_point_c: [1, 3, 7, 11, 17, 20, 20, 20, 17, 12, 7, 2]
spell_c: 4
elevation_m: 170
utc_offset_h: -6
sources:
  mean_c, daily_range_c, dew_point_c, spell_c, elevation_m, utc_offset_h: estimate
