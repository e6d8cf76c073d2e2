#include <doctest/doctest.h>

#include <cmath>

#include "engine/random.hpp"
#include "model/classical/boosting.hpp"
#include "model/classical/decision.hpp"
#include "model/classical/principal_components.hpp"
#include "model/classical/selection.hpp"
#include "model/classical/svm_training.hpp"
#include "tests/support/backends.hpp"

namespace sixma {
namespace {

struct Points {
  FeatureTable features;
  std::vector<std::uint8_t> labels{};
};

// Uniform in a cube. Sites lie within `radius` of the origin in columns 1 and 2; other columns are noise.
Points disc(std::size_t rows, std::size_t columns, std::uint64_t seed, float half_width = 1,
            float radius = 0.8F) {
  Random random(seed);
  Points points{{rows, columns}};
  for (float& value : points.features.values) value = random.uniform(-half_width, half_width);
  for (std::size_t i = 0; i < rows; ++i)
    points.labels.push_back(std::hypot(points.features.row(i)[1], points.features.row(i)[2]) < radius ? 1
                                                                                                      : 0);
  return points;
}

double plain_decision(const SupportVectors& svm, std::span<const float> x) {
  double decision = svm.bias;
  for (std::size_t i = 0; i < svm.weights.size(); ++i) {
    double distance = 0;
    for (std::size_t c = 0; c < x.size(); ++c) distance += std::pow(x[c] - svm.vectors.row(i)[c], 2);
    decision += svm.weights[i] * std::exp(-svm.gamma * distance);
  }
  return decision;
}

double accuracy(const Points& points, const auto& decision) {
  double right = 0;
  for (std::size_t i = 0; i < points.labels.size(); ++i)
    right += (decision(points.features.row(i)) > 0) == (points.labels[i] == 1) ? 1 : 0;
  return right / points.labels.size();
}

}  // namespace

TEST_CASE("a score crosses one half exactly where the decision crosses zero") {
  CHECK(score_of_decision(1e-30F) > kCallThreshold);
  CHECK(score_of_decision(0) == kCallThreshold);
  CHECK(score_of_decision(-1e30F) == 0);
  CHECK(score_of_decision(1e30F) == 1);
  CHECK(score_of_decision(NAN) == kCallThreshold);
}

KERNEL_TEST("SVM decisions by matrix product match the plain sum") {
  const Points train = disc(200, 5, 1);
  const Points test = disc(30, 5, 2);
  for (const double gamma : {0.03, 1.0, 32.0}) {
    const SupportVectors svm = fit_svm(train.features, train.labels, {.gamma = gamma});
    SvmScorer scorer(backend, svm);
    const std::vector<float> decisions = scorer.decisions(test.features);
    for (std::size_t i = 0; i < decisions.size(); ++i)
      CHECK(std::abs(decisions[i] - plain_decision(svm, test.features.row(i))) < 1e-4);
  }
}

TEST_CASE("free support vectors lie on the margin, with either kind of kernel") {
  for (const std::size_t rows : {std::size_t{300}, kMostPrecomputedRows + 1}) {
    const Points train = disc(rows, 3, 3);
    const SupportVectors svm = fit_svm(train.features, train.labels, {.cost = 8, .gamma = 1.0});
    const auto positives = static_cast<double>(std::ranges::count(train.labels, 1));
    int free = 0;
    for (std::size_t i = 0; i < svm.weights.size(); ++i) {
      const double bound = 8.0 * rows / 2 / (svm.weights[i] > 0 ? positives : rows - positives);
      if (std::abs(svm.weights[i]) > 0.999 * bound) continue;
      ++free;
      CHECK(std::abs(plain_decision(svm, svm.vectors.row(i)) - std::copysign(1, svm.weights[i])) < 3e-3);
    }
    CHECK(free > 3);
    CHECK(accuracy(disc(200, 3, 4), [&](auto x) { return plain_decision(svm, x); }) > 0.93);
  }
}

TEST_CASE("gamma can follow the columns' number or their variance") {
  const FeatureTable features{2, 2, {0, 1, 2, 5}};
  const std::vector<std::uint8_t> labels{0, 1};
  CHECK(fit_svm(features, labels, {.gamma = GammaRule::kAuto}).gamma == 0.5);
  CHECK(fit_svm(features, labels, {.gamma = GammaRule::kVariance}).gamma == 0.2);
  CHECK(fit_svm({2, 2}, labels, {}).gamma == kLargestSvmSetting);
}

TEST_CASE("the grid search finds a kernel that suits the data's scale") {
  const Points train = disc(100, 3, 5, 0.1F, 0.08F);
  const Points test = disc(200, 3, 6, 0.1F, 0.08F);
  const SupportVectors fixed = fit_svm(train.features, train.labels, {.gamma = 0.125});
  const SupportVectors tuned =
      fit_svm(train.features, train.labels, search_grid(train.features, train.labels, all_rows(100), 0));
  CHECK(tuned.gamma >= 8);
  CHECK(accuracy(test, [&](auto x) { return plain_decision(fixed, x); }) < 0.7);
  CHECK(accuracy(test, [&](auto x) { return plain_decision(tuned, x); }) > 0.85);
}

TEST_CASE("with its copies in one fold, a wrong label does not lead the grid search to memorize") {
  Points once = disc(60, 3, 10);
  for (std::size_t row = 0; row < once.labels.size(); row += 8) once.labels[row] ^= 1;
  Points thrice{{180, 3}};
  std::vector<std::uint32_t> groups;
  for (std::size_t row = 0; row < thrice.features.rows; ++row) {
    groups.push_back(row % once.labels.size());
    std::ranges::copy(once.features.row(groups.back()), thrice.features.row(row).begin());
    thrice.labels.push_back(once.labels[groups.back()]);
  }
  const auto learned_by_heart = [&](const std::vector<std::uint32_t>& units) {
    const SupportVectors svm =
        fit_svm(thrice.features, thrice.labels, search_grid(thrice.features, thrice.labels, units, 0));
    return accuracy(once, [&](auto x) { return plain_decision(svm, x); });
  };
  CHECK(learned_by_heart(all_rows(180)) == 1);
  CHECK(learned_by_heart(groups) < 0.95);
}

TEST_CASE("both kinds of boosting learn a disc") {
  const Points train = disc(500, 4, 7);
  for (const auto fit : {fit_xgboost, fit_gbdt}) {
    const Forest forest = fit(train.features, train.labels);
    CHECK(accuracy(disc(300, 4, 8), [&](auto x) { return forest.decision(x); }) > 0.92);
  }
}

TEST_CASE("a first tree that stops early has the textbook leaves") {
  // One split: ten negatives below 0.5, thirty positives above.
  Points points{{40, 1}, std::vector<std::uint8_t>(40)};
  for (int i = 10; i < 40; ++i) points.features.values[i] = points.labels[i] = 1;
  const auto first_leaf = [](const Forest& forest, float x) {
    return forest.leaves[forest.leaf_of(0, {&x, 1})];
  };

  const Forest xgboost = fit_xgboost(points.features, points.labels);
  CHECK(first_leaf(xgboost, -1) == doctest::Approx(0.1 * -5 / (2.5 + 1)));
  CHECK(first_leaf(xgboost, 0.6F) == doctest::Approx(0.1 * 15 / (7.5 + 1)));
  const Forest gbdt = fit_gbdt(points.features, points.labels);
  for (const float below : {-1.0F, 0.4F})
    CHECK(first_leaf(gbdt, below) == doctest::Approx(std::log(3) - 0.1 / 0.25));
  CHECK(first_leaf(gbdt, 0.6F) == doctest::Approx(std::log(3) + 0.1 / 0.75));
}

TEST_CASE("selectors keep the columns that tell the classes apart") {
  Points points = disc(400, 8, 9);
  for (float& value : points.features.values) value = std::abs(value);
  for (const Selector selector : {Selector::kXgboost, Selector::kFTest}) {
    CHECK(select_columns(selector, points.features, points.labels) == std::vector<std::uint32_t>{1, 2});
    CHECK(select_columns(selector, FeatureTable{400, 3}, points.labels).size() == 3);
  }
}

TEST_CASE("the F statistic matches a worked example") {
  // Means 2 and 6: between, 2 * 3 / 5 * 16; within, (2 + 8) / 3.
  const std::vector<std::uint8_t> labels{0, 0, 1, 1, 1};
  CHECK(f_statistics({5, 1, {1, 3, 4, 6, 8}}, labels)[0] == doctest::Approx(5.76));
}

TEST_CASE("principal components recover the axes of a tilted cross") {
  // Arms of length 10 along (0.6, 0.8, 0) and 1 along (0, 0, 1), around (1, 1, 1).
  const auto [coordinates, shares] = principal_components({4, 3, {7, 9, 1, -5, -7, 1, 1, 1, 2, 1, 1, 0}});
  const std::vector<float> expected{10, 0, -10, 0, 0, 1, 0, -1};
  for (std::size_t i = 0; i < expected.size(); ++i)
    CHECK(coordinates.values[i] == doctest::Approx(expected[i]));
  CHECK(shares[0] == doctest::Approx(100.0 / 101));
  CHECK(shares[1] == doctest::Approx(1.0 / 101));
  CHECK(principal_components({3, 2}).variance_shares[0] == 0);
}

}  // namespace sixma
