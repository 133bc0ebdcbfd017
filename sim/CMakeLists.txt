racktwin_layer(sim)
target_link_libraries(racktwin_sim PUBLIC racktwin::workloads racktwin::power PRIVATE PkgConfig::SimGrid Boost::headers)
