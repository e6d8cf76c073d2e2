# The CUDA plug-in, libsixma_cuda.so. Where it cannot be built, a status line says why and the rest builds.
macro(sixma_skip_cuda reason)
  message(STATUS "sixma: building without GPU support: ${reason}")
  return()
endmacro()

if(NOT SIXMA_CUDA)
  sixma_skip_cuda("SIXMA_CUDA is off")
endif()

find_package(CUDAToolkit QUIET)
if(NOT CUDAToolkit_FOUND OR NOT CUDAToolkit_NVCC_EXECUTABLE OR NOT TARGET CUDA::cublas)
  sixma_skip_cuda("no CUDA toolkit with nvcc and cuBLAS was found (set CUDAToolkit_ROOT)")
elseif(CUDAToolkit_VERSION VERSION_LESS 13.0)
  sixma_skip_cuda("CUDA ${CUDAToolkit_VERSION} is older than 13.0")
endif()

set(cudnn_hints ${CUDNN_ROOT} $ENV{CUDNN_ROOT} $ENV{CUDNN_HOME} $ENV{CUDNN_PATH} $ENV{EBROOTCUDNN})
find_path(CUDNN_INCLUDE_DIR cudnn_version.h HINTS ${cudnn_hints} ${CUDAToolkit_INCLUDE_DIRS} ENV CPATH
          PATH_SUFFIXES include)
find_library(CUDNN_LIBRARY NAMES cudnn libcudnn.so.9 HINTS ${cudnn_hints} ${CUDAToolkit_LIBRARY_DIR}
             ENV LD_LIBRARY_PATH PATH_SUFFIXES lib lib64)
if(NOT CUDNN_INCLUDE_DIR OR NOT CUDNN_LIBRARY)
  sixma_skip_cuda("cuDNN was not found (set CUDNN_ROOT)")
endif()
file(STRINGS ${CUDNN_INCLUDE_DIR}/cudnn_version.h cudnn_version REGEX "^#define CUDNN_(MAJOR|MINOR) ")
string(REGEX REPLACE "[^0-9;]" "" cudnn_version "${cudnn_version}")
list(JOIN cudnn_version "." cudnn_version)
if(cudnn_version VERSION_LESS 9.14)
  unset(CUDNN_INCLUDE_DIR CACHE)  # So that the next run finds a newer one.
  unset(CUDNN_LIBRARY CACHE)
  sixma_skip_cuda("cuDNN ${cudnn_version} is older than 9.14")
endif()

# Exceptions and strings cross between the program and the plug-in, so one C++ compiler builds both.
if(NOT DEFINED ENV{CUDACXX})
  set(ENV{CUDACXX} ${CUDAToolkit_NVCC_EXECUTABLE})
endif()
if(NOT DEFINED ENV{CUDAHOSTCXX})
  set(ENV{CUDAHOSTCXX} ${CMAKE_CXX_COMPILER})
endif()
include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  unset(CMAKE_CUDA_COMPILER CACHE)
  sixma_skip_cuda("$ENV{CUDACXX} does not work with $ENV{CUDAHOSTCXX}")
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 89-real 90a-real 90-virtual CACHE STRING "GPUs to compile for")
endif()
enable_language(CUDA)
# CMake 3.25.1 does not know that nvcc has C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
message(STATUS "sixma: building the GPU plug-in with CUDA ${CUDAToolkit_VERSION} and cuDNN ${cudnn_version}")

add_library(sixma_cuda_options INTERFACE)
target_link_libraries(sixma_cuda_options INTERFACE sixma_options)
target_include_directories(sixma_cuda_options SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS} ${CUDNN_INCLUDE_DIR})
# NCCL is loaded at run time, so the build needs only its header.
find_path(NCCL_INCLUDE_DIR nccl.h HINTS ${NCCL_ROOT} $ENV{NCCL_ROOT} $ENV{NCCL_HOME} $ENV{EBROOTNCCL}
          ${CUDAToolkit_INCLUDE_DIRS} ENV CPATH PATH_SUFFIXES include)
if(NCCL_INCLUDE_DIR)
  target_include_directories(sixma_cuda_options SYSTEM INTERFACE ${NCCL_INCLUDE_DIR})
else()
  message(STATUS "sixma: building without NCCL: nccl.h was not found (set NCCL_ROOT)")
endif()
target_compile_definitions(sixma_cuda_options INTERFACE CUDNN_WARN_DEPRECATED)
target_compile_options(sixma_cuda_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers>"
  "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${SIXMA_WERROR}>>:--Werror=all-warnings>")

function(sixma_cuda_library name kind pattern)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${pattern})
  add_library(${name} ${kind} ${sources})
  target_link_libraries(${name} PUBLIC sixma_cuda_options ${ARGN})
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                           CUDA_VISIBILITY_PRESET hidden)
endfunction()

sixma_cuda_library(sixma_cuda_kernels STATIC kernels/cuda/*.cu)
# The fused kernels are built for the cards that have their instructions, and chosen on no others.
sixma_cuda_library(sixma_cuda_ampere STATIC kernels/cuda/fused/ampere/*.cu)
set_target_properties(sixma_cuda_ampere PROPERTIES CUDA_ARCHITECTURES "80-real;89-real;90-real;80-virtual")
sixma_cuda_library(sixma_cuda_hopper STATIC kernels/cuda/fused/hopper/*.cu)
set_target_properties(sixma_cuda_hopper PROPERTIES CUDA_ARCHITECTURES 90a-real)
# They have no register to spare, and a spill would silently slow them.
target_compile_options(sixma_cuda_ampere PRIVATE -Xptxas=--warn-on-spills)
target_compile_options(sixma_cuda_hopper PRIVATE -Xptxas=--warn-on-spills)
sixma_cuda_library(sixma_cuda_backend OBJECT engine/cuda/*.cpp CUDA::cublas ${CUDNN_LIBRARY} ${CMAKE_DL_LIBS})

add_library(sixma_cuda MODULE)
target_link_libraries(sixma_cuda PRIVATE sixma_cuda_backend sixma_cuda_kernels sixma_cuda_ampere sixma_cuda_hopper)
target_link_options(sixma_cuda PRIVATE LINKER:--no-undefined LINKER:--exclude-libs,ALL)
set_target_properties(sixma_cuda PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
