#pragma once

#include <doctest/doctest.h>

#include <stdexcept>

#include "engine/devices.hpp"
#include "kernels/cpu/simd.hpp"

namespace sixma {

// It opens none, since a GPU in exclusive mode would then be closed to the commands that a test starts.
inline doctest::skip needs_gpu() {
  static const bool found = [] {
    try {
      return has_nvidia_driver() && visible_gpus() > 0;
    } catch (const std::runtime_error&) {
      return false;
    }
  }();
  return doctest::skip(!found);
}

inline void on_each_simd(void (*body)(Backend&)) {
  for (int choice = 0; choice < cpu::simd_choices(); ++choice) {
    cpu::with_simd(choice, [&] {
      INFO(cpu::simd_name());
      body(cpu_backend());
    });
  }
}

}  // namespace sixma

#define SIXMA_BACKEND_TEST(name, body, on_cpu)                            \
  static void body(Backend& backend);                                     \
  TEST_CASE(name " [cpu]") { on_cpu; }                                    \
  TEST_CASE(name " [gpu]" * needs_gpu()) { body(*open_cuda_backend(0)); } \
  static void body(Backend& backend)
#define SIXMA_KERNEL_TEST(name, body) SIXMA_BACKEND_TEST(name, body, on_each_simd(body))
#define SIXMA_DEVICE_TEST(name, body) SIXMA_BACKEND_TEST(name, body, body(cpu_backend()))

// One body, with `backend`, run on the CPU and on the GPU. KERNEL_TEST also tries each CPU instruction set.
#define DEVICE_TEST(name) SIXMA_DEVICE_TEST(name, DOCTEST_ANONYMOUS(device_test_))
#define KERNEL_TEST(name) SIXMA_KERNEL_TEST(name, DOCTEST_ANONYMOUS(kernel_test_))
