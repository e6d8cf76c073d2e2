// Letters to bit planes: the one place that knows which letters are DNA.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "kernels/packed_window.hpp"

namespace sixma {

// Bit p of each word is about letter p.
struct PackedLetters {
  BasePlanes bases;           // Zero where there is no base.
  std::uint64_t unknown = 0;  // Not A, C, G or T.
  std::uint64_t lower_case = 0;
};

// At most 64 letters.
PackedLetters pack_letters(std::string_view letters);

// The IUPAC codes, with their gaps.
inline constexpr std::string_view kDnaLetters = "ACGTUNRYSWKMBDHVacgtunryswkmbdhv-.";

// A word of letters alone that is longer than this is taken for a sequence, not a column's name.
inline constexpr std::size_t kLongestName = 20;

// Whether a word has A, C, G, T and N alone.
bool only_bases(std::string_view word);
// Whether a word is meant as a sequence, be it mistyped or a protein, rather than as a name or a title.
bool looks_like_sequence(std::string_view word);

// Of an upper-case base; any other letter gives N.
constexpr char complement(char base) {
  const std::size_t code = std::string_view(kBaseLetters).find(base);
  return code == std::string_view::npos ? 'N' : kBaseLetters[code ^ 1];
}

constexpr char upper_case(char letter) {
  return letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter;
}

}  // namespace sixma
