add_subdirectory(bench)
racktwin_layer(calibrate)
target_link_libraries(racktwin_calibrate PUBLIC racktwin::sim PRIVATE Eigen3::Eigen)
