if(NOT TARGET racktwin-gui)
  return()
endif()
find_package(Qt6 REQUIRED COMPONENTS Test Widgets Charts Svg)

# One translation unit each, since Qt's and Catch's headers would take most of every file's time.
file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
add_executable(racktwin_gui_tests ${tests} driver.cpp offscreen.cpp ../testing.cpp)
add_executable(racktwin_gui_bench bench.cpp offscreen.cpp)
foreach(target racktwin_gui_tests racktwin_gui_bench)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${target} PRIVATE -O0)
  target_link_libraries(${target} PRIVATE racktwin::gui)
  add_dependencies(${target} racktwin-gui)
endforeach()

target_include_directories(racktwin_gui_tests PRIVATE ..)
target_compile_definitions(racktwin_gui_tests PRIVATE RACKTWIN_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(racktwin_gui_tests PRIVATE Qt6::Test Qt6::Svg
  $<IF:$<TARGET_EXISTS:racktwin_test_main>,racktwin_test_main,Catch2::Catch2WithMain>)
catch_discover_tests(racktwin_gui_tests PROPERTIES TIMEOUT 600)
