# Each NAME_fuzzer.cpp becomes fuzz_NAME. The archive gives them what they need of the program's own code.
add_library(sixma_fuzz_support STATIC harness.cpp damage.cpp small_genome.cpp
  "$<FILTER:$<TARGET_OBJECTS:sixma>,EXCLUDE,/main\\.cpp>")
add_dependencies(sixma_fuzz_support sixma)
target_link_libraries(sixma_fuzz_support
  PUBLIC sixma_test_support sixma_model nlohmann_json::nlohmann_json PkgConfig::httplib)

file(GLOB fuzzers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_fuzzer.cpp)
foreach(source IN LISTS fuzzers)
  string(REGEX REPLACE "(.*)_fuzzer.cpp" "fuzz_\\1" target ${source})
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE sixma_fuzz_support)
  target_link_options(${target} PRIVATE -fsanitize=fuzzer)
endforeach()
