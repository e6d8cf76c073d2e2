#include "model/dataset/splits.hpp"

#include <algorithm>
#include <array>

#include "engine/random.hpp"
#include "model/leaks/overlaps.hpp"

namespace sixma {
namespace {

using ClassSizes = std::array<double, 2>;

// The part where a group adds least to the sum of squared class shares, which is least when every part has
// its share of both classes. Of equal parts, the emptiest.
std::uint32_t best_part(const ClassSizes& group, std::span<const ClassSizes> filled,
                        std::span<const double> shares, const ClassSizes& totals) {
  const ClassSizes weights{group[0] / (totals[0] * totals[0]), group[1] / (totals[1] * totals[1])};
  std::uint32_t best = 0;
  std::pair<double, double> least;
  for (std::uint32_t part = 0; part < filled.size(); ++part) {
    const auto& [negatives, positives] = filled[part];
    const double growth = weights[0] * (2 * negatives + group[0]) + weights[1] * (2 * positives + group[1]);
    const std::pair cost{growth / shares[part], (negatives + positives) / shares[part]};
    if (part == 0 || cost < least) {
      best = part;
      least = cost;
    }
  }
  return best;
}

}  // namespace

std::vector<std::uint32_t> deal_groups(std::span<const std::uint32_t> groups,
                                       std::span<const std::uint8_t> labels, std::span<const double> shares,
                                       std::uint64_t seed) {
  if (groups.empty()) return {};
  std::vector<ClassSizes> sizes(std::ranges::max(groups) + 1);
  ClassSizes totals{};
  for (std::size_t row = 0; row < groups.size(); ++row) {
    ++sizes[groups[row]][labels[row]];
    ++totals[labels[row]];
  }
  for (double& total : totals) total = std::max(total, 1.0);

  // Largest first, so that the many small groups even out what the large ones leave.
  std::vector<std::uint32_t> shuffled = all_rows(sizes.size());
  Random(seed).shuffle(shuffled);
  std::vector<std::pair<double, std::uint32_t>> order;
  order.reserve(sizes.size());
  for (const std::uint32_t group : shuffled)
    order.emplace_back(-sizes[group][0] - sizes[group][1], order.size());
  std::ranges::sort(order);

  std::vector<ClassSizes> filled(shares.size());
  std::vector<std::uint32_t> part_of_group(sizes.size());
  for (const auto& [size, place] : order) {
    const std::uint32_t group = shuffled[place];
    const std::uint32_t part = part_of_group[group] = best_part(sizes[group], filled, shares, totals);
    for (const int label : {0, 1}) filled[part][label] += sizes[group][label];
  }
  return select_rows(part_of_group, groups);
}

std::vector<std::uint32_t> deal_in_order(std::span<const std::uint8_t> labels, std::uint32_t folds) {
  std::vector<std::uint32_t> parts(labels.size());
  if (labels.empty()) return parts;
  std::size_t dealt = 0;
  for (const bool label : {labels[0] != 0, labels[0] == 0}) {
    // Dealing round the folds settles only how many each gets.
    std::vector<std::size_t> room(folds);
    for (const std::uint8_t other : labels)
      if (other == label) ++room[dealt++ % folds];
    std::uint32_t fold = 0;
    for (std::size_t row = 0; row < labels.size(); ++row) {
      if (labels[row] != label) continue;
      while (room[fold] == 0) ++fold;
      --room[fold];
      parts[row] = fold;
    }
  }
  return parts;
}

Split split_at(std::span<const std::uint32_t> parts, std::uint32_t test_part) {
  Split split;
  for (std::uint32_t row = 0; row < parts.size(); ++row)
    (parts[row] == test_part ? split.test : split.train).push_back(row);
  return split;
}

Split hold_out(const Dataset& data, double share, std::uint64_t seed) {
  if (share <= 0) return {.train = all_rows(data.size())};
  const std::array shares{1 - share, share};
  return split_at(deal_groups(Overlaps(data.windows).groups(), data.labels, shares, seed), 1);
}

}  // namespace sixma
