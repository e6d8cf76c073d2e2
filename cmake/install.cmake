# What `cmake --install` lays out. No file holds the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(plugin_dir ${CMAKE_INSTALL_LIBDIR}/sixma)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/sixma)
set(data_dir ${CMAKE_INSTALL_DATADIR})

# Plug-ins are looked for along a program's RPATH. The libraries of a module or a prefix join it too.
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_property(TARGET sixma APPEND PROPERTY INSTALL_RPATH $ORIGIN/${bin_to_lib}/sixma)
set_property(TARGET sixma PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS sixma)
foreach(plugin sixma_cuda sixma_mpi)
  if(TARGET ${plugin})
    install(TARGETS ${plugin} DESTINATION ${plugin_dir})
  endif()
endforeach()

install(FILES ${PROJECT_BINARY_DIR}/sixma.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES apps/shell/completion.bash DESTINATION ${data_dir}/bash-completion/completions RENAME sixma)
install(FILES apps/shell/completion.zsh DESTINATION ${data_dir}/zsh/site-functions RENAME _sixma)
install(FILES apps/shell/completion.fish DESTINATION ${data_dir}/fish/vendor_completions.d RENAME sixma.fish)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(FILES data/assets/example-genome.fa data/assets/example-windows.fa DESTINATION ${data_dir}/sixma)

add_library(sixma_library INTERFACE)
target_link_libraries(sixma_library INTERFACE sixma_model)
target_compile_features(sixma_library INTERFACE cxx_std_20)
target_link_options(sixma_library INTERFACE "$<INSTALL_INTERFACE:LINKER:-rpath,$<INSTALL_PREFIX>/${plugin_dir}>")
set_target_properties(sixma_library PROPERTIES EXPORT_NAME sixma)
set(layers kernels engine data model)
list(TRANSFORM layers PREPEND sixma_ OUTPUT_VARIABLE layer_targets)
install(TARGETS sixma_library sixma_options ${layer_targets} EXPORT sixma-targets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT sixma-targets NAMESPACE sixma:: DESTINATION ${package_dir})
write_basic_package_version_file(sixma-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/sixma-config.cmake cmake/library_dependencies.cmake
              ${PROJECT_BINARY_DIR}/sixma-config-version.cmake DESTINATION ${package_dir})

install(DIRECTORY ${layers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/sixma FILES_MATCHING PATTERN *.hpp
        REGEX "/(assets|cuda|mpi|sixma\\.hpp)$" EXCLUDE)
install(FILES model/sixma.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/sixma)
install(SCRIPT cmake/prefix_includes.cmake)
