# The kernels once more, as plain C++ on the emulator. Its folder comes first, to replace assembly and CUB.
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/cuda/*.cu)
set_source_files_properties(${kernels} PROPERTIES LANGUAGE CXX COMPILE_OPTIONS
  "-include;emulator.hpp;-Wno-unknown-pragmas;-fno-strict-aliasing")
file(GLOB emulator CONFIGURE_DEPENDS emulator/*.cpp)
add_library(sixma_cuda_emulator STATIC ${kernels} ${emulator})
target_include_directories(sixma_cuda_emulator BEFORE PRIVATE emulator)
target_link_libraries(sixma_cuda_emulator PRIVATE sixma_cuda_options)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(test_cuda ${sources})
target_link_libraries(test_cuda
  PRIVATE sixma_test_support sixma_cuda_backend sixma_cuda_emulator sixma_engine ${CMAKE_DL_LIBS})
target_compile_definitions(test_cuda PRIVATE SIXMA_CUDA_PLUGIN="$<TARGET_FILE:sixma_cuda>")
add_dependencies(test_cuda sixma_cuda)
add_test(NAME cuda COMMAND test_cuda)
