#include "bench/roofline.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <vector>

#include "data/io/text.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bench/roofline.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace sixma::bench::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Enough independent sums to fill the pipelines. Returns the FLOP done.
double multiply_and_add(float factor) {
  constexpr int kSums = 12;
  constexpr int kRounds = 100'000;
  const hn::ScalableTag<float> d;
  hn::Vec<decltype(d)> sums[kSums];
  for (int i = 0; i < kSums; ++i) sums[i] = hn::Set(d, static_cast<float>(i));
  const auto step = hn::Set(d, factor);
  for (int round = 0; round < kRounds; ++round) {
#pragma GCC unroll 12
    for (auto& sum : sums) sum = hn::MulAdd(sum, step, step);
  }
  for (const auto& sum : sums) benchmark::DoNotOptimize(hn::GetLane(sum));
  return 2.0 * kSums * kRounds * static_cast<double>(hn::Lanes(d));
}

}  // namespace sixma::bench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sixma::bench {

HWY_EXPORT(multiply_and_add);

namespace {

// `work` returns how much it did.
double best_rate(const std::function<double()>& work) {
  using Clock = std::chrono::steady_clock;
  double best = 0;
  const auto end = Clock::now() + std::chrono::milliseconds(30);
  for (int spell = 0; spell < 3 || Clock::now() < end; ++spell) {
    const auto start = Clock::now();
    const double done = work();
    best = std::max(best, done / std::chrono::duration<double>(Clock::now() - start).count());
  }
  return best;
}

double setting(const char* name) {
  const char* text = std::getenv(name);
  return text != nullptr ? parse_number<double>(text).value_or(0) : 0;
}

}  // namespace

double peak_cpu_flops() {
  static const double peak = best_rate([] { return HWY_DYNAMIC_DISPATCH(multiply_and_add)(0.5F); });
  return peak;
}

// The best of the C library's ways to read, to write and to copy.
double peak_cpu_bandwidth(double bytes) {
  std::vector<char> memory(static_cast<std::size_t>(bytes));
  char* start = memory.data();
  const std::size_t size = memory.size();
  const auto rate_of = [&](const auto& move) {
    return best_rate([&] {
      const int rounds = 1 + static_cast<int>(1e6 / bytes);
      for (int round = 0; round < rounds; ++round) benchmark::DoNotOptimize(move());
      return rounds * bytes;
    });
  };
  return std::max({rate_of([&] { return std::memchr(start, 1, size); }),
                   rate_of([&] { return std::memset(start, 0, size); }),
                   rate_of([&] { return std::memcpy(start, start + size / 2, size / 2); })});
}

double least_cpu_seconds(const Demand& demand) {
  return std::max(demand.flop / peak_cpu_flops(),
                  demand.bytes > 0 ? demand.bytes / peak_cpu_bandwidth(demand.bytes) : 0);
}

double least_gpu_seconds(const Demand& demand) {
  const double flops = 1e12 * setting("SIXMA_GPU_TFLOPS");
  const double bandwidth = 1e9 * setting("SIXMA_GPU_GBPS");
  return flops > 0 && bandwidth > 0 ? std::max(demand.flop / flops, demand.bytes / bandwidth) : 0;
}

}  // namespace sixma::bench
#endif
