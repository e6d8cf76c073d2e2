#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>

namespace sixma {

// SplitMix64. The standard library's distributions differ between versions, and a seed must not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t x = state_ += 0x9e3779b97f4a7c15U;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return x ^ x >> 31;
  }

  // As the standard library's generators are called.
  std::uint64_t operator()() { return next(); }

  std::size_t below(std::size_t limit) { return next() % limit; }

  float uniform(float low, float high) {
    return low + (high - low) * (static_cast<float>(next() >> 40) * 0x1p-24F);
  }

  void shuffle(auto&& values) {
    for (std::size_t left = std::size(values); left > 1; --left)
      std::swap(values[left - 1], values[below(left)]);
  }

 private:
  std::uint64_t state_;
};

// An unrelated seed for each use of one seed: a fold, an epoch, a member.
inline std::uint64_t derive_seed(std::uint64_t seed, std::uint64_t use) {
  return Random(Random(seed).next() + use).next();
}

std::string random_letters(auto& random, std::size_t count, std::string_view alphabet = "ACGT") {
  std::string letters(count, ' ');
  for (char& letter : letters) letter = alphabet[random() % alphabet.size()];
  return letters;
}

}  // namespace sixma
