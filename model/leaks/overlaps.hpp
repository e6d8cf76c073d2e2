#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "data/windows.hpp"

namespace sixma {

// Which windows share a 20-mer on either strand, or are equal if they are shorter than that. Exact.
class Overlaps {
 public:
  explicit Overlaps(const Windows& windows);

  // Each window's group, numbered from 0 in order of first appearance. Chains of overlaps make one group.
  std::vector<std::uint32_t> groups() const;
  // 1 for each window that overlaps a window of another part. `parts` has each window's part.
  std::vector<std::uint8_t> crossing(std::span<const std::uint32_t> parts) const;

 private:
  void for_each_shared_kmer(auto&& visit) const;

  std::size_t window_count_;
  // For each k-mer that occurs more than once: the number of occurrences, then their rows.
  std::vector<std::vector<std::uint32_t>> shared_;
};

// 1 for each of `windows` that overlaps one of `others`, which have the same length.
std::vector<std::uint8_t> overlapping(const Windows& windows, const Windows& others);

}  // namespace sixma
