#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/packed_window.hpp"

namespace sixma {

inline constexpr int kShortestWindow = 11;
inline constexpr int kLongestWindow = 255;

// What a model scores: an odd number of bases around one kind of base.
struct WindowShape {
  int length = 41;
  char centre = 'A';

  int flank() const { return length / 2; }
  bool operator==(const WindowShape&) const = default;
};

// Row numbers in a data set.
using Rows = std::span<const std::uint32_t>;

// Owns packed windows of one length.
class Windows {
 public:
  explicit Windows(int length) : length_(length) {}

  // Takes `length` letters in either case. Returns false, and adds nothing, unless all are A, C, G or T.
  bool try_append(std::string_view letters);
  void append(PackedWindow window) {
    words_.insert(words_.end(), window.words, window.words + words_for(length_));
  }
  void clear() { words_.clear(); }

  int length() const { return length_; }
  std::size_t size() const { return words_.size() / words_for(length_); }
  bool empty() const { return words_.empty(); }
  WindowSpan span() const { return {words_.data(), size(), length_}; }
  PackedWindow operator[](std::size_t i) const { return {words_.data() + i * words_for(length_)}; }

  std::string letters(std::size_t i) const;
  Windows select(Rows rows) const;

 private:
  int length_;
  std::vector<BasePlanes> words_;
};

}  // namespace sixma
