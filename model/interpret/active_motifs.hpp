// The motif algorithm of Rahman et al. 2021: count the windows in which a motif lies inside an active region.
#pragma once

#include <bitset>
#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "data/windows.hpp"

namespace sixma {

inline constexpr int kWidestMotif = 16;

// Two bits a base, the first base highest.
using MotifCode = std::uint32_t;
std::string motif_letters(MotifCode code, int width);

using ActiveBases = std::bitset<kLongestWindow>;
// From one window's attention.
ActiveBases active_bases(std::span<const float> attention);

// Calls visit(code, start, is_active) for each stretch of `width` bases, from left to right. A stretch is
// active if all its bases are.
void for_each_motif(PackedWindow window, int length, const ActiveBases& active, int width,
                    const auto& visit) {
  const auto mask = static_cast<MotifCode>((std::uint64_t{1} << 2 * width) - 1);
  MotifCode code = 0;
  int run = 0;
  for (int p = 0; p < length; ++p) {
    code = (code << 2 | window.base(p)) & mask;
    run = active[p] ? run + 1 : 0;
    if (p + 1 >= width) visit(code, p + 1 - width, run >= width);
  }
}

class ActiveCounts {
 public:
  ActiveCounts(int window_length, int width) : length_(window_length), width_(width) {}

  // A motif counts once a window, however often it is active there.
  void add(PackedWindow window, const ActiveBases& active);
  std::size_t windows_with(MotifCode code) const;
  // The most often active first; ties in alphabetical order.
  std::vector<MotifCode> top(std::size_t most) const;

 private:
  struct Tally {
    std::uint32_t windows = 0;
    std::uint32_t last_window = 0;
  };

  int length_;
  int width_;
  std::uint32_t added_ = 0;
  std::unordered_map<MotifCode, Tally> tallies_;
};

}  // namespace sixma
