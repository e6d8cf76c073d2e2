sixma_library(kernels)
target_link_libraries(sixma_kernels PRIVATE PkgConfig::highway)
# Kernels keep arrays of vectors, which SVE forbids; those CPUs run NEON.
target_compile_definitions(sixma_kernels PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
# Plain loops vectorize only if they need not set errno or trap.
target_compile_options(sixma_kernels PRIVATE -O3 -fno-math-errno -fno-trapping-math)
