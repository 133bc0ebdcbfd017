function(racktwin_warnings target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wfloat-conversion -Wno-missing-field-initializers
    # GCC 12 reports these inside library headers, where they cannot happen.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict$<SEMICOLON>-Wno-maybe-uninitialized>
    $<$<BOOL:${RACKTWIN_WERROR}>:-Werror>)
endfunction()

# The library racktwin::NAME, from every source in the current folder. Its headers are reached through a folder
# that holds nothing else, so including a layer that is not linked does not compile.
function(racktwin_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(racktwin_${name} STATIC ${sources})
  add_library(racktwin::${name} ALIAS racktwin_${name})
  set(headers ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${headers})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${headers}/${name} SYMBOLIC)
  target_include_directories(racktwin_${name} PUBLIC ${headers})
  racktwin_warnings(racktwin_${name})
endfunction()
