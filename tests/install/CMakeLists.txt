# An outside project that strains the CMake package more than docs/example does.
cmake_minimum_required(VERSION 3.25)
project(outsider CXX)

find_package(sixma REQUIRED)
find_package(sixma REQUIRED)  # As a second dependency of the project might.

# It includes every installed header, and has headers of its own under the same names.
get_target_property(root sixma::sixma INTERFACE_INCLUDE_DIRECTORIES)
file(GLOB_RECURSE headers RELATIVE ${root}/sixma ${root}/sixma/*.hpp)
foreach(header IN LISTS headers)
  file(WRITE ${PROJECT_BINARY_DIR}/${header} "#error \"sixma took the outsider's header for its own\"\n")
  string(APPEND includes "#include <sixma/${header}>\n")
endforeach()
file(WRITE ${PROJECT_BINARY_DIR}/every_header.cpp "${includes}")

add_executable(outsider outsider.cpp ${PROJECT_BINARY_DIR}/every_header.cpp)
target_include_directories(outsider PRIVATE ${PROJECT_BINARY_DIR})
target_link_libraries(outsider PRIVATE sixma::sixma)
