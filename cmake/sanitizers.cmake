# One build for the tests under ASan and UBSan and for the fuzzers: see docs/hardening.md.
option(SIXMA_SANITIZE "Build with ASan and UBSan, and build the fuzzers (needs Clang)" OFF)
if(NOT SIXMA_SANITIZE)
  return()
endif()

set(CMAKE_CXX_FLAGS_RELEASE "-O1 -gline-tables-only")
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
add_link_options(-fsanitize=address,undefined)

# libFuzzer follows the code that reads input. Following arithmetic too would only slow it.
file(GLOB_RECURSE followed CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} apps/*.cpp data/*.cpp engine/*.cpp model/*.cpp)
list(FILTER followed EXCLUDE REGEX "/(cpu|cuda|mpi)/|branch_tables|cnn_predictor|svm_training|intervals|dimer_regression")
cmake_language(DEFER CALL set_property SOURCE ${followed} DIRECTORY apps data engine model
               APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
