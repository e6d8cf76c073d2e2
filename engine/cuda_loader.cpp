#include <dlfcn.h>
#include <fmt/core.h>

#include <filesystem>
#include <stdexcept>

#include "engine/devices.hpp"

namespace sixma {

std::unique_ptr<Backend> open_cuda_backend(int ordinal) {
  const auto path = std::filesystem::read_symlink("/proc/self/exe").replace_filename("libsixma_cuda.so");
  if (!std::filesystem::exists(path)) {
    throw std::runtime_error(
        fmt::format("{} is missing: sixma was built without the CUDA toolkit and cuDNN", path.string()));
  }
  // Never closed: the CUDA libraries do not survive being unloaded.
  void* plugin = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = plugin != nullptr ? dlsym(plugin, kCudaEntryName) : nullptr;
  if (entry == nullptr) throw std::runtime_error(fmt::format("the CUDA plug-in did not load: {}", dlerror()));
  std::string reason;
  std::unique_ptr<Backend> backend(reinterpret_cast<CudaEntry>(entry)(kBackendInterface, ordinal, &reason));
  if (!backend) throw std::runtime_error(reason);
  return backend;
}

}  // namespace sixma
