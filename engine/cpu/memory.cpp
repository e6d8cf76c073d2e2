#include "engine/cpu/memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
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

std::size_t installed_bytes() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

}  // namespace sixma::cpu
