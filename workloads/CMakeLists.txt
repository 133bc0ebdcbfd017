racktwin_layer(workloads)
target_link_libraries(racktwin_workloads PUBLIC racktwin::topology PRIVATE tomlplusplus::tomlplusplus)
target_include_directories(racktwin_workloads SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
