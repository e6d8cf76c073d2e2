#include "engine/cpu/memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <limits>
#include <new>

#include "engine/chunks.hpp"

namespace sixma::cpu {

DeviceMemory allocate(std::size_t bytes) {
  constexpr std::size_t kHugePage = 2 << 20;
  const std::size_t alignment = bytes >= 2 * kHugePage ? kHugePage : 64;
  const std::size_t size = round_up(bytes, alignment);
  DeviceMemory memory(std::aligned_alloc(alignment, size), std::free);
  if (!memory) throw std::bad_alloc();
  // With small pages, nearly every look-up in a k-mer table would also miss the TLB.
  if (alignment == kHugePage) madvise(memory.get(), size, MADV_HUGEPAGE);
  parallel_chunks(size, kHugePage, [&](std::size_t first, std::size_t end) {
    std::memset(static_cast<char*>(memory.get()) + first, 0, end - first);
  });
  return memory;
}

std::size_t cgroup_limit(std::istream& memberships, const std::filesystem::path& mounts) {
  std::size_t least = std::numeric_limits<std::size_t>::max();
  for (std::string id, controllers, group; std::getline(memberships, id, ':') &&
                                           std::getline(memberships, controllers, ':') &&
                                           std::getline(memberships, group);) {
    // Version 2 has one tree, and version 1 one for each controller.
    if (!controllers.empty() && controllers != "memory") continue;
    std::filesystem::path folder = mounts / controllers;
    for (const auto& part : std::filesystem::path(group)) {
      folder /= part.relative_path();
      std::ifstream file(folder / (controllers.empty() ? "memory.max" : "memory.limit_in_bytes"));
      if (std::size_t limit = 0; file >> limit) least = std::min(least, limit);
    }
  }
  return least;
}

std::size_t free_bytes() {
  const std::size_t page = sysconf(_SC_PAGESIZE);
  std::ifstream memberships("/proc/self/cgroup");
  const std::size_t allowed =
      std::min(sysconf(_SC_PHYS_PAGES) * page, cgroup_limit(memberships, "/sys/fs/cgroup"));
  std::size_t mapped = 0;
  std::size_t resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return allowed - std::min(allowed, resident * page);
}

}  // namespace sixma::cpu
