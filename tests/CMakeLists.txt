add_library(sixma_test_support STATIC)
file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
target_sources(sixma_test_support PRIVATE ${support})
target_link_libraries(sixma_test_support PUBLIC sixma_options doctest::doctest fmt::fmt PkgConfig::htslib)

if(TARGET sixma_cuda)
  add_subdirectory(engine/cuda)
endif()

# One program for each folder under test. Tests are glue, so they build quickly rather than run quickly.
function(sixma_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "^engine/cuda/")
  add_executable(test_${folder} ${sources})
  target_link_libraries(test_${folder} PRIVATE sixma_test_support ${ARGN})
  target_compile_options(test_${folder} PRIVATE -O0)
  add_test(NAME ${folder} COMMAND test_${folder})
endfunction()

sixma_tests(data sixma_data)
sixma_tests(engine sixma_engine)
sixma_tests(model sixma_model)
sixma_tests(apps sixma_model nlohmann_json::nlohmann_json)
add_dependencies(test_apps sixma)
