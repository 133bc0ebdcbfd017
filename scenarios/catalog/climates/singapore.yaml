description: Singapore; hot and humid (0A)
mean_c: [26.7, 27.2, 27.6, 28.1, 28.2, 28.5, 27.8, 27.8, 27.2, 27.5, 26.7, 26.3]
daily_range_c: [5.3, 6.0, 6.5, 6.6, 5.2, 5.6, 5.7, 5.7, 5.9, 5.4, 5.3, 5.2]
dew_point_c: [23.5, 23.9, 24.5, 24.7, 25.0, 24.7, 24.4, 24.1, 24.0, 24.5, 24.5, 23.7]
spell_c: 0.9
elevation_m: 16
utc_offset_h: 8
sources:
  mean_c, daily_range_c, dew_point_c, spell_c, elevation_m, utc_offset_h: computed from ASHRAE's IWEC year for station 486980
