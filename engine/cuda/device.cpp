#include "engine/cuda/device.hpp"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include "kernels/cuda/check.hpp"
#include "kernels/cuda/layers.hpp"

namespace sixma::gpu {
namespace {

constexpr std::size_t kMebibyte = std::size_t{1} << 20;

// What cuBLAS asks for on Hopper. Without a workspace of ours, it would allocate inside a recorded graph.
constexpr std::size_t kCublasWorkspace = 32 * kMebibyte;

// It may run on a thread whose current GPU is another one.
void release(void* memory) {
  cudaPointerAttributes attributes{};
  if (cudaPointerGetAttributes(&attributes, memory) == cudaSuccess) cudaSetDevice(attributes.device);
  cudaFree(memory);
}

}  // namespace

void check(cudnnStatus_t status, const char* action) {
  if (status == CUDNN_STATUS_SUCCESS) return;
  char reason[512] = {};
  cudnnGetLastErrorString(reason, sizeof reason);
  throw std::runtime_error(std::string("cuDNN could not ") + action + ": " + cudnnGetErrorString(status) +
                           " " + reason);
}

void check(cublasStatus_t status, const char* action) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw std::runtime_error(std::string("cuBLAS could not ") + action + ": " + cublasGetStatusString(status));
}

Device::Device(int ordinal) : ordinal_(ordinal), hides_wgmma_(std::getenv("SIXMA_NO_WGMMA") != nullptr) {
  make_current();
  check(cudaGetDeviceProperties(&properties_, ordinal), "describe the GPU");
  cudaStream_t created = nullptr;
  check(cudaStreamCreateWithFlags(&created, cudaStreamNonBlocking), "create a stream");
  stream_.reset(created);
}

std::string Device::name() const {
  return std::string(properties_.name) + (compute_capability() == 90 && hides_wgmma_ ? " without wgmma" : "");
}

void Device::make_current() const { check(cudaSetDevice(ordinal_), "open the GPU"); }

cudaStream_t Device::stream() const {
  make_current();
  return stream_.get();
}

cudnnHandle_t Device::cudnn() {
  make_current();
  if (!cudnn_) {
    cudnnHandle_t created = nullptr;
    check(cudnnCreate(&created), "start");
    decltype(cudnn_) handle(created);
    check(cudnnSetStream(created, stream_.get()), "take the stream");
    cudnn_ = std::move(handle);
  }
  return cudnn_.get();
}

cublasHandle_t Device::cublas() {
  make_current();
  if (!cublas_) {
    cublas_workspace_ = allocate(kCublasWorkspace);
    cublasHandle_t created = nullptr;
    check(cublasCreate(&created), "start");
    decltype(cublas_) handle(created);
    // In this order, since setting the stream drops the workspace.
    check(cublasSetStream(created, stream_.get()), "take the stream");
    check(cublasSetWorkspace(created, cublas_workspace_.get(), kCublasWorkspace), "take its workspace");
    check(cublasSetMathMode(created, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION),
          "keep its sums in fp32");
    cublas_ = std::move(handle);
  }
  return cublas_.get();
}

std::shared_ptr<void> Device::workspace(std::size_t bytes) {
  std::shared_ptr<void> memory = workspace_.lock();
  if (!memory || bytes > workspace_bytes_) {
    const std::size_t size = std::max(bytes, kMebibyte);
    memory = allocate(size);
    workspace_ = memory;
    workspace_bytes_ = size;
  }
  return memory;
}

DeviceMemory Device::allocate(std::size_t bytes) {
  make_current();
  void* address = nullptr;
  const cudaError_t status = cudaMalloc(&address, std::max<std::size_t>(bytes, 1));
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    throw std::runtime_error(
        "the GPU is out of memory: " + std::to_string((bytes + kMebibyte - 1) / kMebibyte) +
        " MiB more are needed and " + std::to_string(free_bytes() / kMebibyte) +
        " MiB are free; use a smaller batch, or a GPU that no other job is using");
  }
  check(status, "allocate memory");
  DeviceMemory memory(address, release);
  check(cudaMemsetAsync(address, 0, bytes, stream_.get()), "clear memory");
  return memory;
}

std::size_t Device::free_bytes() const {
  make_current();
  std::size_t available = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&available, &total), "measure free memory");
  return available;
}

void Device::upload(void* to, const void* host, std::size_t bytes) {
  if (bytes <= kSmallUpload) return queue_small_upload(stream(), to, host, bytes);
  check(cudaMemcpyAsync(to, host, bytes, cudaMemcpyHostToDevice, stream()), "copy to the GPU");
  synchronize();  // Only then is `host` sure to have been read.
}

void Device::download(void* host, const void* from, std::size_t bytes) {
  if (bytes > 0)
    check(cudaMemcpyAsync(host, from, bytes, cudaMemcpyDeviceToHost, stream()), "copy from the GPU");
  synchronize();
}

void Device::synchronize() { check(cudaStreamSynchronize(stream()), "finish the queued work"); }

}  // namespace sixma::gpu
