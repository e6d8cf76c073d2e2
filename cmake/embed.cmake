# Compiles the files into `target`, as the std::vector<EmbeddedFile> that `function` of `header` returns.
function(sixma_embed target header function)
  set(code "#include \"${header}\"\n")
  set(entries "")
  foreach(file IN LISTS ARGN)
    get_filename_component(name ${file} NAME_WLE)
    string(MAKE_C_IDENTIFIER "sixma_${function}_${name}" symbol)
    # The hash changes the source with the file, which a compiler cache cannot see through .incbin.
    file(SHA256 ${file} hash)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    string(APPEND code
      "asm(R\"(.pushsection .rodata\n/* ${hash} */\n${symbol}: .incbin \"${file}\"\n${symbol}_end: .popsection)\");\n"
      "extern \"C\" __attribute__((visibility(\"hidden\"))) const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND entries "{\"${name}\", {${symbol}, ${symbol}_end}},")
  endforeach()
  string(APPEND code "std::vector<sixma::EmbeddedFile> sixma::${function}() { return {${entries}}; }\n")
  file(GENERATE OUTPUT ${function}.cpp CONTENT "${code}")
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
endfunction()
