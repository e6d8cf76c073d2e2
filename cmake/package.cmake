# What cpack builds: a .tar.gz of the installed tree, and a .deb where dpkg's tools are found.
set(CPACK_GENERATOR TGZ)
find_program(SIXMA_DPKG_SHLIBDEPS dpkg-shlibdeps)
if(SIXMA_DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_PACKAGE_CONTACT "The sixma project" CACHE STRING "The Maintainer field of the .deb")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "finds DNA N6-methyladenine (6mA) sites from sequence")
set(CPACK_PACKAGE_FILE_NAME sixma-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/prepare_deb.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION [[
sixma scores windows and whole genomes for 6mA sites, and trains models for
any species or mark, on CPUs or GPUs. This package has the program, its
plug-ins, and the C++ library with its headers.]])
if(TARGET sixma_mpi)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS mpi-default-bin)
endif()
include(CPack)
