#include "model/dataset/splits.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>

#include "model/leaks/overlaps.hpp"
#include "tests/support/genome_windows.hpp"

namespace sixma {

TEST_CASE("overlaps match a comparison of every pair") {
  for (const int length : {11, 21, 41, 101}) {
    CAPTURE(length);
    const Dataset data = cut_from_genome(length < 40 ? 200 : 60 * length, 60, length, length);
    const std::vector<std::uint32_t> parts(data.labels.begin(), data.labels.end());
    std::vector<std::uint8_t> crossing(data.size());
    std::vector<std::uint32_t> component = all_rows(data.size());
    for (std::size_t a = 0; a < data.size(); ++a)
      for (std::size_t b = 0; b < a; ++b) {
        if (!share_a_kmer(data.windows.letters(a), data.windows.letters(b))) continue;
        if (parts[a] != parts[b]) crossing[a] = crossing[b] = 1;
        std::ranges::replace(component, +component[a], +component[b]);
      }
    REQUIRE(std::ranges::count(crossing, 1) > 0);
    REQUIRE(std::ranges::count(crossing, 0) > 0);

    const Overlaps overlaps(data.windows);
    CHECK(overlaps.crossing(parts) == crossing);
    const std::vector<std::uint32_t> groups = overlaps.groups();
    int wrong_pairs = 0;
    for (std::size_t a = 0; a < data.size(); ++a)
      for (std::size_t b = 0; b < a; ++b)
        wrong_pairs += (groups[a] == groups[b]) != (component[a] == component[b]);
    CHECK(wrong_pairs == 0);
  }
}

TEST_CASE("folds stay balanced beside huge groups of one class") {
  std::vector<std::uint32_t> groups;
  std::vector<std::uint8_t> labels;
  for (std::uint32_t group = 0; group < 1532; ++group) {
    const std::size_t size = group == 0 ? 190 : group == 1 ? 180 : group == 2 ? 101 : 1;
    groups.insert(groups.end(), size, group);
    labels.insert(labels.end(), size, group < 532);
  }
  const std::vector<double> shares(5, 0.2);
  const std::vector<std::uint32_t> parts = deal_groups(groups, labels, shares, 1);
  std::array<std::array<int, 2>, 5> sizes{};
  for (std::size_t row = 0; row < parts.size(); ++row) ++sizes[parts[row]][labels[row]];
  for (const auto& size : sizes) CHECK(size == std::array{200, 200});
  CHECK(parts == deal_groups(groups, labels, shares, 1));
  CHECK(parts != deal_groups(groups, labels, shares, 2));
}

TEST_CASE("ordered folds are those of scikit-learn's StratifiedKFold") {
  const std::vector<std::uint8_t> labels{1, 1, 0, 1, 0, 0, 1, 0, 0, 0, 0};
  CHECK(deal_in_order(labels, 3) == std::vector<std::uint32_t>{0, 0, 0, 1, 0, 1, 2, 1, 1, 2, 2});
}

TEST_CASE("a held-out part has its share of each class and no overlap with the rest") {
  const Dataset data = cut_from_genome(100000, 2000, 41, 3);
  const Split split = hold_out(data, 0.1, 1);
  CHECK(split.train.size() + split.test.size() == data.size());
  for (const int label : {0, 1})
    CHECK(std::abs(std::ranges::count(select_rows(data.labels, split.test), label) -
                   0.1 * std::ranges::count(data.labels, label)) <= 1);
  const auto leaks = overlapping(data.windows.select(split.test), data.windows.select(split.train));
  CHECK(std::ranges::count(leaks, 1) == 0);
  CHECK(hold_out(data, 0, 1).test.empty());
}

}  // namespace sixma
