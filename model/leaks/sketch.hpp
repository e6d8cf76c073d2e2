#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "data/windows.hpp"

namespace sixma {

// What a model remembers of its training windows: the keys of each one's first and last 20-mer, and of every
// 21st between. That is under 8 bytes for a window of 41 bases, and about 5 in a large set.
//
// It finds every copy of a training window, on either strand, shifted by any amount that leaves 20 bases in
// common, and every unshifted copy of 41 bases or more with one base changed. It can miss a window that
// shares only an inner 20-mer. It has no false positives: a window that it finds does share a 20-mer with a
// training window. (By chance alone, a random window of 41 bases does so once in 10^10 times for each
// training window.)
class Sketch {
 public:
  Sketch() = default;
  explicit Sketch(const Windows& windows);

  // For a model that was trained elsewhere, on windows that nothing records.
  static Sketch unknown();

  void merge(const Sketch& other);
  bool empty() const { return keys_.empty(); }
  // False if it is, or was merged with, an unknown one.
  bool complete() const { return complete_; }
  // 1 for each window that was seen.
  std::vector<std::uint8_t> seen(const Windows& windows) const;

  // Sketch() has no bytes. Otherwise: format 1 and the remainder's width, a byte each; the number of keys, in
  // 7 bytes; a byte that is 1 if it is incomplete; the Rice-coded gaps between the sorted keys. Bits and
  // bytes come lowest first.
  std::vector<std::uint8_t> bytes() const;
  static Sketch from_bytes(std::span<const std::uint8_t> bytes);

  bool operator==(const Sketch&) const = default;

 private:
  std::vector<std::uint64_t> keys_;  // Sorted and distinct.
  bool complete_ = true;
};

}  // namespace sixma
