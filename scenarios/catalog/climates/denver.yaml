description: Aurora, near Denver; cool, dry and high (5B)
mean_c: [0.8, -0.2, 4.8, 6.1, 13.7, 22.2, 22.7, 21.7, 18.5, 7.1, 3.0, -1.0]
daily_range_c: [12.7, 11.2, 12.3, 11.6, 14.3, 16.4, 15.8, 15.5, 15.4, 12.6, 11.9, 12.6]
dew_point_c: [-4.5, -6.1, -5.5, -2.0, 1.8, 5.1, 6.4, 6.2, 1.3, -2.7, -2.9, -9.5]
spell_c: 5.3
elevation_m: 1726
utc_offset_h: -7
sources:
  mean_c, daily_range_c, dew_point_c, spell_c, elevation_m, utc_offset_h: computed from NREL's TMY3 year for station 724695
