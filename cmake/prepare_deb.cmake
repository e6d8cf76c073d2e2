# CPack runs this on the staged tree, before it packs it.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()
set(tree "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}")

execute_process(COMMAND gzip -9n "${tree}/share/man/man1/sixma.1" COMMAND_ERROR_IS_FATAL ANY)
# Debian's zsh has this folder in its fpath.
file(RENAME "${tree}/share/zsh/site-functions" "${tree}/share/zsh/vendor-completions")

# CPack's own search would cover the plug-ins, and so make every user install CUDA and MPI.
file(WRITE "${CPACK_TOPLEVEL_DIRECTORY}/debian/control" "")
file(MAKE_DIRECTORY "${CPACK_TEMPORARY_DIRECTORY}/DEBIAN")  # It marks the root, for $ORIGIN.
execute_process(COMMAND dpkg-shlibdeps -O "${tree}/bin/sixma"
                WORKING_DIRECTORY "${CPACK_TOPLEVEL_DIRECTORY}" COMMAND_ERROR_IS_FATAL ANY
                OUTPUT_VARIABLE packages OUTPUT_STRIP_TRAILING_WHITESPACE)
file(REMOVE_RECURSE "${CPACK_TEMPORARY_DIRECTORY}/DEBIAN")
string(REPLACE "shlibs:Depends=" "" CPACK_DEBIAN_PACKAGE_DEPENDS "${packages}")
