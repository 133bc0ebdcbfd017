racktwin_layer(plan)
target_link_libraries(racktwin_plan PUBLIC racktwin::sim PRIVATE Boost::headers)
