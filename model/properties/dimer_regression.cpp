#include "model/properties/dimer_regression.hpp"

#include <algorithm>
#include <cmath>

namespace sixma {
namespace {

constexpr std::uint8_t kConstant = 16;  // Follows the dimers, and has the value 1.
constexpr std::size_t kCodes = kConstant + 1;
constexpr std::size_t kCurvatureRowsPerInput = 200;
constexpr int kMostSteps = 50;
constexpr double kTolerance = 1e-3;

// `from` is a copy, so the compiler knows that it may use vectors.
template <typename Lanes>
void add_scaled(Lanes& to, Lanes from, float scale) {
  for (std::size_t lane = 0; lane < to.size(); ++lane) to[lane] += scale * from[lane];
}

// Solves a symmetric positive definite system, of which `matrix` holds the upper triangle, into `vector`.
void solve(std::vector<double> matrix, std::vector<double>& vector) {
  const std::size_t n = vector.size();
  for (std::size_t pivot = 0; pivot < n; ++pivot)
    for (std::size_t row = pivot + 1; row < n; ++row) {
      const double factor = matrix[pivot * n + row] / matrix[pivot * n + pivot];
      for (std::size_t column = row; column < n; ++column)
        matrix[row * n + column] -= factor * matrix[pivot * n + column];
      vector[row] -= factor * vector[pivot];
    }
  for (std::size_t row = n; row-- > 0;) {
    for (std::size_t column = row + 1; column < n; ++column)
      vector[row] -= matrix[row * n + column] * vector[column];
    vector[row] /= matrix[row * n + row];
  }
}

}  // namespace

// Newton's method. The curvature comes from a sample of the rows, which changes the path but not its end.
class DimerRegression::Fit {
 public:
  Fit(const DimerRegression& problem, const DimerValues& values) : problem_(problem), n_(problem.inputs_) {
    std::ranges::copy(values, values_.begin());
    values_[kConstant] = 1;
  }

  Lanes logits(std::size_t row) const {
    Lanes sum{};
    const Lanes* terms = terms_.data();
    for (const std::uint8_t dimer : problem_.dimers_of(row)) {
      add_scaled(sum, terms[dimer], 1);
      terms += kCodes;
    }
    return sum;
  }

  // Returns the largest change of a weight.
  double step() {
    const std::vector<Lanes> slope = gradient();
    const std::vector<Lanes> bend = curvature();
    double largest = 0;
    for (std::size_t fold = 0; fold < kFolds; ++fold) {
      std::vector<double> matrix(n_ * n_);
      std::vector<double> change(n_);
      for (std::size_t i = 0; i < n_ * n_; ++i) matrix[i] = bend[i][fold];
      for (std::size_t i = 0; i < n_; ++i) {
        const double penalty = i + 1 < n_ ? 1 : 0;
        change[i] = slope[i][fold] + penalty * weights_[i][fold];
        matrix[i * n_ + i] += penalty;
      }
      solve(std::move(matrix), change);
      for (std::size_t i = 0; i < n_; ++i) {
        weights_[i][fold] -= change[i];
        largest = std::max(largest, std::abs(change[i]));
        for (std::size_t code = 0; code < kCodes; ++code)
          terms_[i * kCodes + code][fold] = weights_[i][fold] * values_[code];
      }
    }
    return largest;
  }

 private:
  // `term` of each fold's probability for the row, times the row's weight in that fold.
  Lanes weighted(std::size_t row, auto term) const {
    const Lanes logit = logits(row);
    Lanes result = problem_.row_weights_[problem_.fold_of_[row]][problem_.labels_[row]];
    for (std::size_t fold = 0; fold < kFolds; ++fold) result[fold] *= term(1 / (1 + std::exp(-logit[fold])));
    return result;
  }

  std::vector<Lanes> gradient() const {
    std::vector<Lanes> errors(n_ * kCodes);
    for (std::size_t row = 0; row < problem_.labels_.size(); ++row) {
      const Lanes error = weighted(row, [&](float p) { return p - problem_.labels_[row]; });
      Lanes* sums = errors.data();
      for (const std::uint8_t dimer : problem_.dimers_of(row)) {
        add_scaled(sums[dimer], error, 1);
        sums += kCodes;
      }
    }
    std::vector<Lanes> slope(n_);
    for (std::size_t i = 0; i < errors.size(); ++i)
      add_scaled(slope[i / kCodes], errors[i], values_[i % kCodes]);
    return slope;
  }

  std::vector<Lanes> curvature() const {
    const auto labels = problem_.labels_;
    const std::size_t positives = std::ranges::count(labels, 1);
    const auto stride_for = [&](std::size_t rows) { return 1 + 2 * rows / (kCurvatureRowsPerInput * n_); };
    const std::array strides{stride_for(labels.size() - positives), stride_for(positives)};
    std::array<std::size_t, 2> passed{};
    std::vector<Lanes> bend(n_ * n_);
    for (std::size_t row = 0; row < labels.size(); ++row) {
      const std::size_t stride = strides[labels[row]];
      if (passed[labels[row]]++ % stride != 0) continue;
      const Lanes weight = weighted(row, [&](float p) { return stride * p * (1 - p); });
      const auto dimers = problem_.dimers_of(row);
      for (std::size_t i = 0; i < n_; ++i)
        for (std::size_t j = i; j < n_; ++j)
          add_scaled(bend[i * n_ + j], weight, values_[dimers[i]] * values_[dimers[j]]);
    }
    return bend;
  }

  const DimerRegression& problem_;
  std::size_t n_;
  std::array<float, kCodes> values_{};
  std::vector<Lanes> weights_ = std::vector<Lanes>(n_);
  std::vector<Lanes> terms_ = std::vector<Lanes>(n_ * kCodes);  // [input][code]: weight times value.
};

DimerRegression::DimerRegression(const Dataset& data, std::span<const std::uint32_t> fold_of)
    : labels_(data.labels),
      fold_of_(fold_of),
      inputs_(data.windows.length()),
      dimers_(data.size() * inputs_, kConstant) {
  std::array<std::array<double, 2>, kFolds> trained{};
  for (std::size_t row = 0; row < data.size(); ++row) {
    for (std::size_t i = 0; i + 1 < inputs_; ++i) dimers_[row * inputs_ + i] = data.windows[row].dimer(i);
    for (std::uint32_t fold = 0; fold < kFolds; ++fold) trained[fold][labels_[row]] += fold != fold_of[row];
  }
  for (std::uint32_t own = 0; own < kFolds; ++own)
    for (std::uint32_t fold = 0; fold < kFolds; ++fold)
      for (const int label : {0, 1})
        if (fold != own)
          row_weights_[own][label][fold] = (trained[fold][0] + trained[fold][1]) / (2 * trained[fold][label]);
}

Confusion DimerRegression::cross_validate(const DimerValues& values) const {
  Fit fit(*this, values);
  for (int step = 0; step < kMostSteps; ++step)
    if (fit.step() < kTolerance) break;
  Confusion calls;
  for (std::size_t row = 0; row < labels_.size(); ++row)
    ++calls.cell(labels_[row] != 0, fit.logits(row)[fold_of_[row]] > 0);
  return calls;
}

}  // namespace sixma
