# Runs at install time. The installed headers include each other as "sixma/data/...", so that no header of
# an outside program, or of another package, can be taken for one of them.
set(headers ${CMAKE_INSTALL_MANIFEST_FILES})
list(FILTER headers INCLUDE REGEX "/sixma/.*\\.hpp$")
list(TRANSFORM headers PREPEND "$ENV{DESTDIR}")
foreach(header IN LISTS headers)
  file(READ "${header}" code)
  string(REGEX REPLACE "#include \"(kernels|engine|data|model)/" "#include \"sixma/\\1/" code "${code}")
  file(WRITE "${header}" "${code}")
endforeach()
