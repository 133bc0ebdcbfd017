description: Helsinki, Finland; cold (6A)
mean_c: [-3.9, -5.7, -1.0, 3.7, 9.9, 14.0, 16.7, 15.8, 10.2, 5.9, -1.3, -3.0]
daily_range_c: [6.4, 6.2, 4.6, 8.0, 10.2, 8.1, 10.1, 8.4, 7.5, 5.7, 3.8, 3.7]
dew_point_c: [-5.4, -7.5, -3.3, -0.8, 2.1, 8.1, 10.2, 11.6, 7.1, 3.2, -3.0, -4.7]
spell_c: 3.4
elevation_m: 56
utc_offset_h: 2
sources:
  mean_c, daily_range_c, dew_point_c, spell_c, elevation_m, utc_offset_h: computed from ASHRAE's IWEC year for station 029740
