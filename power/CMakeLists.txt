racktwin_layer(power)
target_link_libraries(racktwin_power PUBLIC racktwin::topology)
