#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "data/io/spool_file.hpp"

namespace sixma {

// More numbers than memory should hold, added in any order and taken back from the lowest up.
// They wait in sorted runs in a scratch file under TMPDIR.
class SortedSpool {
 public:
  explicit SortedSpool(std::size_t run_length = std::size_t{1} << 21);

  void add(std::uint64_t value);
  // Call it after the last `add`, and again for each further pass.
  void rewind();
  // Those below `limit` that this pass has not yet given, in no set order.
  std::vector<std::uint64_t> take_below(std::uint64_t limit);

 private:
  struct Run {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    std::uint64_t unread = 0;
    std::vector<std::uint64_t> ahead{};  // Falling, so the next is at the back.
  };

  void flush();
  bool refill(Run& run) const;

  std::size_t run_length_;
  SpoolFile file_;
  std::vector<std::uint64_t> pending_;
  std::vector<Run> runs_;
};

}  // namespace sixma
