racktwin_layer(cli)
target_link_libraries(racktwin_cli PUBLIC racktwin::calibrate racktwin::plan)

add_executable(racktwin main.cpp)
target_link_libraries(racktwin PRIVATE racktwin::cli CLI11::CLI11)
target_compile_definitions(racktwin PRIVATE RACKTWIN_VERSION="${PROJECT_VERSION}")
racktwin_warnings(racktwin)
install(TARGETS racktwin DESTINATION bin)
