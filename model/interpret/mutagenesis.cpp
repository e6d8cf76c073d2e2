#include "model/interpret/mutagenesis.hpp"

#include <algorithm>

namespace sixma {
namespace {

// In the order that they are scored.
void for_each_change(int length, const auto& visit) {
  for (int position = 0; position < length; ++position) {
    for (int change = 1; change <= 3 && position != length / 2; ++change) visit(position, change);
  }
}

}  // namespace

void append_mutant(Windows& to, PackedWindow window, int first, int width, int change) {
  BasePlanes words[words_for(kLongestWindow)];
  std::copy_n(window.words, words_for(to.length()), words);
  for (int position = first; position < first + width; ++position) {
    if (position == to.length() / 2) continue;
    words[position / 64].low ^= static_cast<std::uint64_t>(change & 1) << position % 64;
    words[position / 64].high ^= static_cast<std::uint64_t>(change >> 1) << position % 64;
  }
  to.append({words});
}

std::vector<Explanation> explain(Predictor& predictor, WindowSpan windows) {
  Windows mutants(windows.length);
  for (std::size_t i = 0; i < windows.count; ++i) {
    mutants.append(windows[i]);
    for_each_change(windows.length, [&](int position, int change) {
      append_mutant(mutants, windows[i], position, 1, change);
    });
  }
  const std::vector<float> scores = predictor.score(mutants.span());

  std::vector<Explanation> explanations(windows.count);
  auto next = scores.begin();
  for (std::size_t i = 0; i < windows.count; ++i) {
    Explanation& explanation = explanations[i];
    explanation.score = *next++;
    explanation.effects.resize(windows.length);
    for_each_change(windows.length, [&](int position, int change) {
      explanation.effects[position][windows[i].base(position) ^ change] = *next++ - explanation.score;
    });
  }
  return explanations;
}

}  // namespace sixma
