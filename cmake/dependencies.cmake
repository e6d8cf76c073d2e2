# Everything is also searched for under CMAKE_PREFIX_PATH. cmake/packages.txt has the Debian names.
include(cmake/library_dependencies.cmake)

find_package(CLI11 REQUIRED)
pkg_check_modules(httplib IMPORTED_TARGET cpp-httplib)
if(NOT httplib_FOUND)  # conda-forge has it as a header alone.
  find_path(HTTPLIB_INCLUDE_DIR httplib.h REQUIRED)
  add_library(PkgConfig::httplib INTERFACE IMPORTED)
  target_include_directories(PkgConfig::httplib INTERFACE ${HTTPLIB_INCLUDE_DIR})
  find_package(ZLIB REQUIRED)  # For gzipped requests.
  target_link_libraries(PkgConfig::httplib INTERFACE ZLIB::ZLIB)
  target_compile_definitions(PkgConfig::httplib INTERFACE CPPHTTPLIB_ZLIB_SUPPORT)
endif()

if(SIXMA_TESTS)
  find_package(doctest REQUIRED)
  find_package(benchmark REQUIRED)
endif()
