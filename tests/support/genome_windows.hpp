// Windows that overlap each other, and a plain way to tell.
#pragma once

#include <string>

#include "data/dataset.hpp"
#include "engine/random.hpp"
#include "tests/support/sequences.hpp"

namespace sixma {

// Windows cut from both strands of a random genome, so the shorter it is, the more they overlap. Labels are
// random.
inline Dataset cut_from_genome(std::size_t genome_bases, std::size_t count, int length, std::uint64_t seed) {
  Random random(seed);
  const std::string genome = random_letters(random, genome_bases, kBaseLetters);
  Dataset data{.shape = {.length = length}};
  for (std::size_t row = 0; row < count; ++row) {
    const std::string window = genome.substr(random.below(genome_bases - length), length);
    data.windows.try_append(random.below(2) == 0 ? window : reverse_complement(window));
    data.labels.push_back(random.below(2));
  }
  return data;
}

inline bool share_a_kmer(const std::string& a, const std::string& b) {
  const std::size_t k = std::min<std::size_t>(20, a.size());
  const std::string both_strands = b + "-" + reverse_complement(b);
  for (std::size_t start = 0; start + k <= a.size(); ++start)
    if (both_strands.find(a.data() + start, 0, k) != std::string::npos) return true;
  return false;
}

}  // namespace sixma
