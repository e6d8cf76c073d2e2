// CUDA and MPI are loaded on demand, so that sixma starts where they are absent.
#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>
#include <stdexcept>

#include "engine/devices.hpp"

namespace sixma {
namespace {

struct Plugin {
  const char* name;
  const char* file;
  const char* needs;
  int scope;
};

constexpr Plugin kCuda{"CUDA", "libsixma_cuda.so", "the CUDA toolkit and cuDNN", RTLD_LOCAL};
// Open MPI loads components of its own, which look its symbols up globally.
constexpr Plugin kMpi{"MPI", "libsixma_mpi.so", "MPI", RTLD_GLOBAL};

void* find_entry(const Plugin& plugin, const char* entry_name) {
  const auto path = std::filesystem::read_symlink("/proc/self/exe").replace_filename(plugin.file);
  if (!std::filesystem::exists(path))
    throw std::runtime_error(
        fmt::format("{} is missing: sixma was built without {}", path.string(), plugin.needs));
  // Never closed: their libraries do not survive being unloaded.
  void* library = dlopen(path.c_str(), RTLD_NOW | plugin.scope);
  void* entry = library != nullptr ? dlsym(library, entry_name) : nullptr;
  if (entry == nullptr)
    throw std::runtime_error(fmt::format("the {} plug-in did not load: {}", plugin.name, dlerror()));
  return entry;
}

template <class Opened, class... Arguments>
std::unique_ptr<Opened> open_with(Opened* (*entry)(Arguments...), auto... arguments) {
  std::string reason;
  std::unique_ptr<Opened> opened(entry(arguments..., &reason));
  if (!opened) throw std::runtime_error(reason);
  return opened;
}

}  // namespace

std::unique_ptr<Backend> open_cuda_backend(int ordinal) {
  return open_with(reinterpret_cast<CudaEntry>(find_entry(kCuda, kCudaEntryName)), kBackendInterface,
                   ordinal);
}

int visible_gpus() { return reinterpret_cast<int (*)()>(find_entry(kCuda, kCudaCountName))(); }

std::unique_ptr<Ranks> open_mpi() {
  return open_with(reinterpret_cast<MpiEntry>(find_entry(kMpi, kMpiEntryName)), kRanksInterface);
}

}  // namespace sixma
