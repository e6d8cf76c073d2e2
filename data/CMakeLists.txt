sixma_library(data USES kernels)
target_link_libraries(sixma_data PUBLIC fmt::fmt Threads::Threads PRIVATE PkgConfig::htslib)
