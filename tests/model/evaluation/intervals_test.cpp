#include <doctest/doctest.h>

#include <cmath>

#include "engine/random.hpp"
#include "model/dataset/splits.hpp"
#include "model/evaluation/evaluation.hpp"

namespace sixma {
namespace {

struct Sample {
  std::vector<float> scores;
  std::vector<std::uint8_t> labels;
};

Sample draw_sample(std::size_t count, Random& random) {
  Sample sample;
  for (std::size_t i = 0; i < count; ++i) {
    sample.labels.push_back(random.below(5) < 2);
    const float score = random.uniform(0, 0.4F) + random.uniform(0, 0.4F) + 0.2F * sample.labels.back();
    sample.scores.push_back(std::round(score * 64) / 64);
  }
  return sample;
}

Interval interval_of(const Assessment& assessment, std::size_t field) {
  return assessment.intervals[field].value_or(Interval{});
}

}  // namespace

TEST_CASE("shares of independent windows get SciPy's Wilson intervals") {
  std::vector<float> scores(17, 0.9F);
  scores.resize(30, 0.1F);
  std::vector<std::uint8_t> labels(20, 1);
  labels.resize(30, 0);
  const Assessment result = assess(scores, labels, all_rows(30));
  CHECK(interval_of(result, 1).low == doctest::Approx(0.6395811352592431));
  CHECK(interval_of(result, 1).high == doctest::Approx(0.9476312541037835));
  CHECK(interval_of(result, 2).low == doctest::Approx(0.7224672001371109));
  CHECK(interval_of(result, 2).high == doctest::Approx(1));
}

TEST_CASE("every interval covers the true value about 95% of the time") {
  Random random(5);
  const Sample population = draw_sample(100000, random);
  const Metrics truth = measure(population.scores, population.labels);
  std::array<int, kMetricFields.size()> covered{};
  for (int trial = 0; trial < 500; ++trial) {
    const Sample sample = draw_sample(200, random);
    const Assessment result = assess(sample.scores, sample.labels, all_rows(200));
    for (std::size_t f = 0; f < covered.size(); ++f) {
      const double value = (truth.*kMetricFields[f].value).value_or(-9);
      covered[f] += interval_of(result, f).low <= value && value <= interval_of(result, f).high;
    }
  }
  for (const int count : covered) CHECK(std::abs(count - 475) <= 15);
}

TEST_CASE("copies of the same windows do not narrow an interval") {
  Random random(6);
  const Sample sample = draw_sample(100, random);
  std::vector<std::uint32_t> thrice = all_rows(300);
  for (std::uint32_t& row : thrice) row %= 100;
  const Assessment once = assess(sample.scores, sample.labels, all_rows(100));
  const Assessment copied =
      assess(select_rows(sample.scores, thrice), select_rows(sample.labels, thrice), thrice);
  for (std::size_t f = 0; f < kMetricFields.size(); ++f)
    CHECK(interval_of(copied, f).low == doctest::Approx(interval_of(once, f).low));
}

TEST_CASE("drawn curves enclose the areas that are reported") {
  Random random(7);
  for (const std::size_t count : {30, 20000}) {
    const Sample sample = draw_sample(count, random);
    const Assessment result = assess(sample.scores, sample.labels, {});
    const auto area = [](const Curve& curve) {
      double sum = 0;
      for (std::size_t i = 1; i < curve.size(); ++i)
        sum += (curve[i].x - curve[i - 1].x) * (curve[i].y + curve[i - 1].y) / 2;
      return sum;
    };
    CHECK(std::abs(area(result.roc) - result.metrics.auroc.value_or(9)) < 1e-3);
    CHECK(std::abs(area(result.precision_recall) - result.metrics.auprc.value_or(9)) < 1e-3);
  }
}

}  // namespace sixma
