# What find_package(sixma) runs. It defines sixma::sixma.
enable_language(C)  # CMake cannot find HDF5 without it.
include("${CMAKE_CURRENT_LIST_DIR}/library_dependencies.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/sixma-targets.cmake")
