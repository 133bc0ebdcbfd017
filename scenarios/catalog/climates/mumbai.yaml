description: Mumbai, India; monsoon (0A)
mean_c: [24, 25, 27, 29, 30, 29, 28, 28, 28, 29, 28, 26]
daily_range_c: 9
dew_point_c: [15, 16, 19, 22, 24, 25, 25, 24, 24, 23, 19, 16]
spell_c: 1.1
elevation_m: 11
utc_offset_h: 5.5
sources:
  mean_c, daily_range_c, dew_point_c, spell_c, elevation_m, utc_offset_h: estimate
