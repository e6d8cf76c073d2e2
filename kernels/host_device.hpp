#pragma once

// Marks the small functions that CPU and CUDA kernels share.
#ifdef __CUDACC__
#define SIXMA_HOST_DEVICE __host__ __device__
#else
#define SIXMA_HOST_DEVICE
#endif
