#include "model/classical/transitions.hpp"

#include <numeric>

namespace sixma {

void to_probabilities(std::span<double, 4> counts, double unseen_count) {
  const double total = std::reduce(counts.begin(), counts.end());
  for (double& count : counts) {
    if (count > 0) {
      count /= total;
    } else if (unseen_count > 0) {
      count = unseen_count / (total + 4 * unseen_count);
    }
  }
}

std::vector<double> transition_probabilities(WindowSpan windows, double unseen_count) {
  std::vector<double> table((windows.length - 1) * kDimers);
  for (std::size_t i = 0; i < windows.count; ++i)
    for (int position = 0; position + 1 < windows.length; ++position)
      ++table[position * kDimers + windows[i].dimer(position)];

  for (std::size_t first = 0; first < table.size(); first += 4)
    to_probabilities(std::span(table).subspan(first).first<4>(), unseen_count);
  return table;
}

}  // namespace sixma
