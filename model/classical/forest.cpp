#include "model/classical/forest.hpp"

#include <algorithm>
#include <stdexcept>

namespace sixma {

std::size_t Forest::leaf_of(std::size_t tree, std::span<const float> features) const {
  std::size_t node = 0;
  for (int level = 0; level < kDepth; ++level) {
    const std::size_t split = tree * kSplits + node;
    node = 2 * node + (features[columns[split]] < thresholds[split] ? 1 : 2);
  }
  return tree * kLeaves + node - kSplits;
}

float Forest::decision(std::span<const float> features) const {
  float sum = 0;
  for (std::size_t tree = 0; tree < size(); ++tree) sum += leaves[leaf_of(tree, features)];
  return sum;
}

void Forest::shift(float log_odds) {
  for (float& leaf : std::span(leaves).first(kLeaves)) leaf += log_odds;
}

TensorFile Forest::store() const {
  TensorFile file;
  file.set<std::uint32_t>("columns", columns);
  file.set<float>("thresholds", thresholds);
  file.set<float>("leaves", leaves);
  return file;
}

Forest Forest::load(const TensorFile& file, std::size_t column_count) {
  Forest forest{.leaves = file.get<float>("leaves")};
  if (forest.leaves.empty() || forest.leaves.size() % kLeaves != 0)
    throw std::runtime_error("the model's trees are incomplete");
  forest.columns = file.get<std::uint32_t>("columns", {forest.size() * kSplits});
  forest.thresholds = file.get<float>("thresholds", {forest.size() * kSplits});
  if (std::ranges::max(forest.columns) >= column_count)
    throw std::runtime_error("a tree splits on a column that the model lacks");
  return forest;
}

}  // namespace sixma
