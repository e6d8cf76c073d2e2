#include "data/letters.hpp"

#include <algorithm>
#include <array>

#include "data/windows.hpp"

namespace sixma {
namespace {

constexpr std::size_t kLane = 16;

// A letter's four facts lie kLane bits apart, so that kLane letters gather in one word with a shift each.
constexpr std::array<std::uint64_t, 256> kFacts = [] {
  std::array<std::uint64_t, 256> facts{};
  facts.fill(std::uint64_t{1} << 2 * kLane);
  for (std::uint64_t code = 0; code < 4; ++code)
    facts[kBaseLetters[code]] = facts[kBaseLetters[code] - 'A' + 'a'] = (code & 1) | (code >> 1) << kLane;
  for (int letter = 'a'; letter <= 'z'; ++letter) facts[letter] |= std::uint64_t{1} << 3 * kLane;
  return facts;
}();

}  // namespace

PackedLetters pack_letters(std::string_view letters) {
  PackedLetters packed;
  for (std::size_t first = 0; first < letters.size(); first += kLane) {
    const auto fact = [&](std::size_t i) {
      return kFacts[static_cast<unsigned char>(letters[first + i])] << i;
    };
    std::uint64_t lanes = 0;
    if (first + kLane <= letters.size()) {
#pragma GCC unroll 16
      for (std::size_t i = 0; i < kLane; ++i) lanes |= fact(i);
    } else {
      for (std::size_t i = 0; first + i < letters.size(); ++i) lanes |= fact(i);
    }
    const auto lane = [&](std::size_t index) { return (lanes >> index * kLane & 0xFFFF) << first; };
    packed.bases.low |= lane(0);
    packed.bases.high |= lane(1);
    packed.unknown |= lane(2);
    packed.lower_case |= lane(3);
  }
  return packed;
}

bool only_bases(std::string_view word) {
  return !word.empty() && word.find_first_not_of("ACGTNacgtn") == std::string_view::npos;
}

bool looks_like_sequence(std::string_view word) {
  const auto count = [&](std::string_view set) -> std::size_t {
    return std::ranges::count_if(word,
                                 [&](char letter) { return set.find(letter) != std::string_view::npos; });
  };
  if (word.size() < kShortestWindow) return false;
  const std::size_t bases = count("ACGTUNacgtun");
  const std::size_t gaps = count("-");
  if (2 * gaps <= word.size() && 4 * bases >= 3 * (word.size() - gaps)) return true;
  return word.size() > kLongestName &&
         std::max(count("ABCDEFGHIJKLMNOPQRSTUVWXYZ*"), count("abcdefghijklmnopqrstuvwxyz")) == word.size();
}

}  // namespace sixma
