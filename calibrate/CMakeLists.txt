racktwin_layer(calibrate)
target_link_libraries(racktwin_calibrate PUBLIC racktwin::sim)
