description: Frankfurt, Germany; mild (4A)
mean_c: [4.6, 4.1, 7.0, 8.8, 14.8, 21.4, 20.7, 19.6, 18.5, 13.0, 7.0, 5.0]
daily_range_c: [4.4, 6.7, 8.1, 8.9, 10.3, 11.7, 10.4, 8.8, 11.3, 8.1, 5.2, 4.5]
dew_point_c: [2.0, 0.8, 3.0, 4.1, 8.6, 10.1, 11.8, 15.1, 13.2, 9.6, 4.4, 2.9]
spell_c: 3.2
elevation_m: 111
utc_offset_h: 1
sources:
  mean_c, daily_range_c, dew_point_c, spell_c, elevation_m, utc_offset_h: computed from Open-Meteo's archive for 2023
