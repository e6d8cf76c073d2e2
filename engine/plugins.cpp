// CUDA and MPI are loaded on demand, so that sixma starts where they are absent.
#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>
#include <span>
#include <stdexcept>
#include <vector>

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

// The program's own folder, then those where the loader seeks its libraries. An installed sixma, and any
// program that links sixma::sixma, has the plug-ins' folder in its RPATH. dlopen alone would miss that
// folder when a profiler or a sanitizer wraps it.
std::vector<std::filesystem::path> plugin_folders() {
  std::vector folders{std::filesystem::read_symlink("/proc/self/exe").parent_path()};
  void* program = dlopen(nullptr, RTLD_LAZY);
  Dl_serinfo sizes{};
  if (dlinfo(program, RTLD_DI_SERINFOSIZE, &sizes) != 0) return folders;
  std::vector<Dl_serinfo> buffer(sizes.dls_size / sizeof(Dl_serinfo) + 1, sizes);
  if (dlinfo(program, RTLD_DI_SERINFO, buffer.data()) != 0) return folders;
  for (const Dl_serpath& entry : std::span(&buffer.front().dls_serpath[0], sizes.dls_cnt)) {
    // An empty entry of LD_LIBRARY_PATH means the working folder, which is no place to take code from.
    if (entry.dls_name[0] == '/') folders.emplace_back(entry.dls_name);
  }
  return folders;
}

std::filesystem::path find_file(const Plugin& plugin) {
  for (const std::filesystem::path& folder : plugin_folders()) {
    if (std::error_code unreadable; exists(folder / plugin.file, unreadable)) return folder / plugin.file;
  }
  throw std::runtime_error(fmt::format(
      "{} is missing: sixma was built without {}, or copied without the file", plugin.file, plugin.needs));
}

void* find_entry(const Plugin& plugin, const char* entry_name) {
  const std::filesystem::path path = find_file(plugin);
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

bool has_nvidia_driver() { return dlopen("libcuda.so.1", RTLD_LAZY) != nullptr; }

std::unique_ptr<Backend> open_cuda_backend(int ordinal) {
  return open_with(reinterpret_cast<CudaEntry>(find_entry(kCuda, kCudaEntryName)), kBackendInterface,
                   ordinal);
}

int visible_gpus() { return reinterpret_cast<int (*)()>(find_entry(kCuda, kCudaCountName))(); }

std::unique_ptr<Ranks> open_mpi() {
  return open_with(reinterpret_cast<MpiEntry>(find_entry(kMpi, kMpiEntryName)), kRanksInterface);
}

}  // namespace sixma
