// The least time that a device could take over some work.
#pragma once

namespace sixma::bench {

// What one call cannot avoid: the products that it does not skip, and one visit to each byte of its operands.
struct Demand {
  double flop = 0;
  double bytes = 0;
};

// Of one core, measured now. Its bandwidth is that of an array as large as the work's, in whichever cache.
double least_cpu_seconds(const Demand& demand);
// From the data sheet's figures in SIXMA_GPU_TFLOPS and SIXMA_GPU_GBPS; 0 without them.
double least_gpu_seconds(const Demand& demand);

double peak_cpu_flops();
double peak_cpu_bandwidth(double bytes);

}  // namespace sixma::bench
