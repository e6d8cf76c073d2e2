#include "model/classical/crop.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "model/usage_error.hpp"

namespace sixma {
namespace {

// Bits [first, first + count) of one plane, for a count of 1 to 64.
std::uint64_t bits_at(PackedWindow window, std::uint64_t BasePlanes::* plane, int first, int count) {
  const int shift = first % 64;
  std::uint64_t bits = window.words[first / 64].*plane >> shift;
  if (shift + count > 64) bits |= window.words[first / 64 + 1].*plane << (64 - shift);
  return bits & ~std::uint64_t{0} >> (64 - count);
}

}  // namespace

int checked_crop(int crop, int window_length) {
  if (crop < 0 || crop > largest_crop(window_length))
    throw UsageError(
        fmt::format("--crop is the number of bases dropped from each end: 0 to {} for {}-base windows",
                    largest_crop(window_length), window_length));
  return crop;
}

Windows cropped(WindowSpan windows, int crop) {
  const int length = windows.length - 2 * crop;
  Windows result(length);
  std::array<BasePlanes, words_for(kLongestWindow)> words;
  for (std::size_t i = 0; i < windows.count; ++i) {
    for (int done = 0; done < length; done += 64) {
      const int count = std::min(64, length - done);
      words[done / 64] = {bits_at(windows[i], &BasePlanes::low, crop + done, count),
                          bits_at(windows[i], &BasePlanes::high, crop + done, count)};
    }
    result.append({words.data()});
  }
  return result;
}

}  // namespace sixma
