#pragma once

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cudnn.h>

#include <cstddef>
#include <memory>
#include <type_traits>

#include "engine/backend.hpp"

namespace sixma::gpu {

// Owns a handle of one of NVIDIA's libraries.
template <auto Destroy>
struct Destroyer {
  void operator()(auto* handle) const noexcept { Destroy(handle); }
};
template <class Handle, auto Destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Destroy>>;

// `action` completes "cuDNN could not ...".
void check(cudnnStatus_t status, const char* action);
void check(cublasStatus_t status, const char* action);

// The half of the CUDA back end that operations build on: one GPU's memory, its one stream, and the
// libraries bound to that stream.
class Device : public Backend {
 public:
  explicit Device(int ordinal);

  const cudaDeviceProp& properties() const { return properties_; }
  int compute_capability() const { return 10 * properties_.major + properties_.minor; }

  // Hopper's instructions, which no later GPU has either. The environment variable SIXMA_NO_WGMMA hides them,
  // so that an H100 can test and time what other cards run.
  bool has_wgmma() const { return compute_capability() == 90 && !hides_wgmma_; }
  std::string name() const final;

  // CUDA keeps a current GPU for each thread. The three accessors below also call this.
  void make_current() const;

  // The libraries start on first use, since each takes a while and the fused kernels need neither.
  cudaStream_t stream() const;
  cudnnHandle_t cudnn();
  cublasHandle_t cublas();

  // Scratch memory, which operations can share as they run one after another. Whoever uses it keeps the
  // pointer, because a recorded graph holds the address.
  std::shared_ptr<void> workspace(std::size_t bytes);

  DeviceMemory allocate(std::size_t bytes) final;
  std::size_t free_bytes() const final;
  void upload(void* to, const void* host, std::size_t bytes) final;
  void download(void* host, const void* from, std::size_t bytes) final;
  void synchronize() final;

 private:
  int ordinal_;
  bool hides_wgmma_;
  cudaDeviceProp properties_{};
  Owned<cudaStream_t, cudaStreamDestroy> stream_;
  std::weak_ptr<void> workspace_;
  std::size_t workspace_bytes_ = 0;
  std::shared_ptr<void> cublas_workspace_;
  Owned<cublasHandle_t, cublasDestroy> cublas_;
  Owned<cudnnHandle_t, cudnnDestroy> cudnn_;
};

}  // namespace sixma::gpu
