# The MPI plug-in, libsixma_mpi.so. It uses MPI's C interface alone.
if(SIXMA_MPI)
  find_package(MPI 3.0 QUIET COMPONENTS C)
endif()
if(NOT SIXMA_MPI OR NOT MPI_C_FOUND)
  message(STATUS "sixma: building without MPI: SIXMA_MPI is off, or mpicc was not found (set MPI_HOME)")
  return()
endif()

add_library(sixma_mpi MODULE ${PROJECT_SOURCE_DIR}/engine/mpi/mpi_ranks.cpp)
target_link_libraries(sixma_mpi PRIVATE sixma_options MPI::MPI_C Threads::Threads)
target_compile_definitions(sixma_mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_compile_options(sixma_mpi PRIVATE -O3)  # Vectorizes the sums.
target_link_options(sixma_mpi PRIVATE LINKER:--no-undefined)
set_target_properties(sixma_mpi PROPERTIES CXX_VISIBILITY_PRESET hidden INSTALL_RPATH_USE_LINK_PATH ON)
