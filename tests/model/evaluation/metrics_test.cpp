#include "model/evaluation/metrics.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <stdexcept>

namespace sixma {

TEST_CASE("metrics match scikit-learn on scores with ties") {
  struct Case {
    std::string eighths, labels;
    std::array<double, 6> expected;
  };
  const std::vector<Case> cases{
      {"604440260646622444422224",
       "000101010000000100100001",
       {0.625, 0.166666666667, 0.777777777778, -0.0592348877759, 0.583333333333, 0.313095238095}},
      {"250015781523024154646743537545",
       "010001110000011011001100101000",
       {0.766666666667, 0.75, 0.777777777778, 0.521773284562, 0.849537037037, 0.777065527066}},
      {"222222222222", "000001100100", {0.75, 0, 1, 0, 0.5, 0.25}},
  };
  for (const Case& stored : cases) {
    std::vector<float> scores;
    std::vector<std::uint8_t> labels;
    for (const char digit : stored.eighths) scores.push_back((digit - '0') / 8.0F);
    for (const char digit : stored.labels) labels.push_back(digit - '0');
    const Metrics metrics = measure(scores, labels);
    for (std::size_t i = 0; i < kMetricFields.size(); ++i)
      CHECK((metrics.*kMetricFields[i].value).value_or(-9) ==
            doctest::Approx(stored.expected[i]).epsilon(1e-10));
  }
}

TEST_CASE("positives alone give sensitivity and accuracy only") {
  const std::vector<std::uint8_t> labels(4, 1);
  CHECK(facts_of(measure(std::vector{0.9F, 0.6F, 0.51F, 0.5F}, labels)) ==
        Facts{{"windows", "4 (4 positive, 0 negative)"}, {"accuracy", "75.00%"}, {"sensitivity", "75.00%"}});
  CHECK_THROWS_AS(measure(std::vector<float>(4, NAN), labels), std::runtime_error);
}

}  // namespace sixma
