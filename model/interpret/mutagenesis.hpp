// What each base of a window does to its score, found by changing it. It works for any model.
#pragma once

#include <array>
#include <vector>

#include "data/windows.hpp"
#include "model/predictor.hpp"

namespace sixma {

// The codes of A, C, G and T, the order in which results list them.
inline constexpr int kAlphabeticalCodes[] = {0, 3, 2, 1};

struct Explanation {
  float score = 0;
  // [position][base code]: the score with that base there, less `score`. It is 0 for the base that is there,
  // and at the centre, which is never changed: a window around another base is not the model's to score.
  std::vector<std::array<float, 4>> effects;

  // The mean score lost by the three changes at a position: above 0 where the base argues for a site.
  float importance(int position) const {
    const auto [a, t, g, c] = effects[position];
    return 0 - (a + t + g + c) / 3;
  }
};

// Costs as much as scoring mutants_of(length) + 1 windows for each one.
std::vector<Explanation> explain(Predictor& predictor, WindowSpan windows);

constexpr std::size_t mutants_of(int window_length) { return std::size_t{3} * (window_length - 1); }

// Appends `window` with each base in [first, first + width) but the centre replaced by base ^ change, where
// `change` is 1, 2 or 3.
void append_mutant(Windows& to, PackedWindow window, int first, int width, int change);

}  // namespace sixma
