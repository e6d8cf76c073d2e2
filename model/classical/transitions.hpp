#pragma once

#include <span>
#include <vector>

#include "kernels/packed_window.hpp"

namespace sixma {

inline constexpr int kDimers = 16;

// Turns the counts of the four bases into probabilities. A base that was never seen gets the share that
// `unseen_count` would have if every base were given that many more.
void to_probabilities(std::span<double, 4> counts, double unseen_count);

// [position][PackedWindow::dimer]: the chance of the next base given this one.
std::vector<double> transition_probabilities(WindowSpan windows, double unseen_count = 0);

}  // namespace sixma
