racktwin_layer(topology)
target_link_libraries(racktwin_topology PUBLIC racktwin::core PRIVATE Boost::headers)
