#include "model/classical/selection.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "model/classical/boosting.hpp"

namespace sixma {
namespace {

// Keeps F finite for a column that is constant within each class.
constexpr double kLeastVariance = 1e-12;

// Welford's running mean and sum of squared deviations.
struct Moments {
  double count = 0;
  double mean = 0;
  double squares = 0;

  void add(double value) {
    const double deviation = value - mean;
    mean += deviation / ++count;
    squares += deviation * (value - mean);
  }
};

}  // namespace

std::vector<double> f_statistics(const FeatureTable& features, LabelSpan labels) {
  std::vector<std::array<Moments, 2>> classes(features.columns);
  for (std::size_t row = 0; row < features.rows; ++row)
    for (std::size_t column = 0; column < features.columns; ++column)
      classes[column][labels[row]].add(features.row(row)[column]);

  std::vector<double> statistics(features.columns);
  const auto rows = static_cast<double>(features.rows);
  for (std::size_t column = 0; column < features.columns; ++column) {
    const auto& [negative, positive] = classes[column];
    const double gap = positive.mean - negative.mean;
    const double within = (negative.squares + positive.squares) / std::max(1.0, rows - 2);
    statistics[column] =
        gap * gap * negative.count * positive.count / rows / std::max(within, kLeastVariance);
  }
  return statistics;
}

std::vector<std::uint32_t> select_columns(Selector selector, const FeatureTable& features, LabelSpan labels) {
  const std::vector<double> importances =
      selector == Selector::kXgboost ? xgboost_importances(features, labels) : f_statistics(features, labels);
  const double mean = std::reduce(importances.begin(), importances.end()) / importances.size();
  const double least = std::min(mean, std::ranges::max(importances));  // Rounding can lift a mean of equals.
  std::vector<std::uint32_t> kept;
  for (std::uint32_t column = 0; column < importances.size(); ++column)
    if (importances[column] >= least) kept.push_back(column);
  return kept;
}

}  // namespace sixma
