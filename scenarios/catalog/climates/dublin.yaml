description: Dublin, Ireland; cool and marine (5C)
mean_c: [5, 5, 7, 8, 11, 14, 16, 15, 13, 10, 7, 6]
daily_range_c: 7
dew_point_c: [3, 3, 3, 4, 7, 9, 11, 11, 10, 8, 5, 4]
spell_c: 2.4
elevation_m: 68
utc_offset_h: 0
sources:
  mean_c, daily_range_c, dew_point_c, spell_c, elevation_m, utc_offset_h: estimate
