# What every target shares: includes from the root, and warnings.
add_library(sixma_options INTERFACE)
target_include_directories(sixma_options INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_options(sixma_options INTERFACE
  "$<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>>"
  "$<BUILD_INTERFACE:$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${SIXMA_WERROR}>>:-Werror>>")

# The C++ files of the current folder and those below it, except the plug-ins'.
function(sixma_sources variable)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(FILTER sources EXCLUDE REGEX "^(cuda|mpi)/")
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# The current folder as the library sixma_<name>, which may include only itself and the folders in USES.
function(sixma_library name)
  cmake_parse_arguments(PARSE_ARGV 1 library "" "" "USES")
  sixma_sources(sources)
  add_library(sixma_${name} STATIC ${sources})
  list(TRANSFORM library_USES PREPEND sixma_ OUTPUT_VARIABLE used_targets)
  target_link_libraries(sixma_${name} PUBLIC sixma_options ${used_targets})
  list(JOIN library_USES "|" allowed)
  add_custom_command(TARGET sixma_${name} PRE_LINK VERBATIM
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR} "-DALLOWED=${name}|${allowed}"
            -P ${PROJECT_SOURCE_DIR}/cmake/check_includes.cmake)
endfunction()
