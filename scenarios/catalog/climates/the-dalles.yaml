description: The Dalles, Oregon; cool and dry (5B)
mean_c: [3, 5, 8, 12, 16, 20, 24, 23, 19, 12, 6, 2]
daily_range_c: 12
dew_point_c: [-1, -1, 1, 3, 6, 8, 10, 10, 7, 4, 2, -1]
spell_c: 3.2
elevation_m: 70
utc_offset_h: -8
sources:
  mean_c, daily_range_c, dew_point_c, spell_c, elevation_m, utc_offset_h: estimate
