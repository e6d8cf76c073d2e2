sixma_sources(sources)
add_executable(sixma_bench ${sources})
target_link_libraries(sixma_bench PRIVATE sixma_model benchmark::benchmark)
