function(racktwin_warnings target)
  set(options -Wall -Wextra -Wpedantic -Wshadow -Wfloat-conversion -Wno-missing-field-initializers
    # GCC 12 reports these inside library headers, where they cannot happen.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict$<SEMICOLON>-Wno-maybe-uninitialized>
    # From 13 it reports any reference from a function that was given a temporary, such as a name to look up.
    $<$<AND:$<CXX_COMPILER_ID:GNU>,$<VERSION_GREATER_EQUAL:$<CXX_COMPILER_VERSION>,13>>:-Wno-dangling-reference>
    $<$<BOOL:${RACKTWIN_WERROR}>:-Werror>)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${options}>"
    "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${RACKTWIN_WERROR}>>:--Werror=all-warnings>")
endfunction()

# Compiles a target's sources ten at a time, except those with options of their own, which shortens a first build.
# A local name may then match one that an unrelated file declares, so only shadowing among locals is reported.
function(racktwin_join_sources target)
  if(CMAKE_UNITY_BUILD) # The linter joins them all.
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 10)
  target_compile_options(${target} PRIVATE -Wno-shadow
    $<$<CXX_COMPILER_ID:GNU>:-Wshadow=local$<SEMICOLON>-Wno-subobject-linkage>)
endfunction()

# Most of a file's compile time would go to these.
add_library(racktwin_precompiled OBJECT cmake/precompiled.cpp)
target_link_libraries(racktwin_precompiled PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
racktwin_warnings(racktwin_precompiled)
target_precompile_headers(racktwin_precompiled PRIVATE <algorithm> <array> <cmath> <deque> <filesystem> <functional>
  <map> <memory> <numeric> <optional> <set> <string> <unordered_map> <variant> <vector> <fmt/core.h> <nlohmann/json.hpp>)

# From 13, GCC on x86 turns this on at -O2, and then refuses the precompiled header to sources at -O1 that lack it.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-munroll-only-small-loops RACKTWIN_HAS_UNROLL_FLAG)

# The library racktwin::NAME, from every source in the current folder. Its headers are reached through a folder
# that holds nothing else, so including a layer that is not linked does not compile.
function(racktwin_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/cli/main\\.cpp$|/calibrate/(bench|ceres)/")
  add_library(racktwin_${name} STATIC ${sources})
  add_library(racktwin::${name} ALIAS racktwin_${name})
  set(headers ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${headers})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${headers}/${name} SYMBOLIC)
  target_include_directories(racktwin_${name} PUBLIC ${headers})
  racktwin_warnings(racktwin_${name})
  target_precompile_headers(racktwin_${name} REUSE_FROM racktwin_precompiled)
  if(CMAKE_UNITY_BUILD) # For the linter, which wants every source in the one joined file.
    return()
  endif()
  # Only the simulation's inner loops repay the compile time of full optimisation.
  target_compile_options(racktwin_${name} PRIVATE $<$<CONFIG:Release>:-O1>
    $<$<AND:$<CONFIG:Release>,$<BOOL:${RACKTWIN_HAS_UNROLL_FLAG}>>:-munroll-only-small-loops>)
  list(FILTER sources INCLUDE REGEX "/(engine|step|sim/network|campaign|scheduler|serving)/|/(fabric|tier_cuts|switch_graph|plant|air|series|calendar|step_floor|longest_path|kernel_time|training_step)\\.cpp$")
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
  racktwin_join_sources(racktwin_${name})
endfunction()
