// Chooses the sites of a labelled data set.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "data/calls/called_genome.hpp"

namespace sixma {

inline constexpr int kWidestMatch = 8;

enum class NegativePool { kUncalled, kUnmodified };

struct DrawOptions {
  NegativePool pool = NegativePool::kUncalled;
  double ratio = 1;  // Negatives to each positive.
  // Negatives get the positives' mix of this many central bases. An even width has one more after the site.
  int motif_width = 1;
  bool keep_duplicates = false;
  std::uint64_t max_positives = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t seed = 1;
};

struct Positives {
  std::vector<GenomeSite> sites{};
  std::vector<std::uint64_t> motif_counts{};
  Misplaced misplaced{};
  // What became of the other sites that are called as modified.
  std::uint64_t without_window = 0;
  std::uint64_t past_maximum = 0;
  std::uint64_t duplicates = 0;
};

struct Negatives {
  std::vector<GenomeSite> sites{};
  std::uint64_t wanted = 0;
  std::uint64_t pool = 0;
  std::uint64_t passed_over = 0;  // Near-duplicates, and copies of a positive.
};

// Within each class no two windows share a 20-mer on either strand, unless duplicates are kept. A negative
// may overlap a positive: those beside a site teach a model where exactly the site is.
Positives draw_positives(CalledGenome& genome, const DrawOptions& options);
// Gives fewer than are wanted if the pool runs out.
Negatives draw_negatives(CalledGenome& genome, const Positives& positives, const DrawOptions& options);

}  // namespace sixma
