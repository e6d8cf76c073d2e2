sixma_library(kernels)
target_link_libraries(sixma_kernels PRIVATE PkgConfig::highway)
# Square roots vectorize only if they need not set errno.
target_compile_options(sixma_kernels PRIVATE -O3 -fno-math-errno -fno-trapping-math)
