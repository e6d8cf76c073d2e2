#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/dataset/rows.hpp"

namespace sixma {

// Rows in increasing order.
struct Split {
  std::vector<std::uint32_t> train, test;
};

// Each window's part. Groups stay whole, and part p gets as near to shares[p] of each class as they allow.
// `groups` numbers them from 0, as Overlaps::groups does.
std::vector<std::uint32_t> deal_groups(std::span<const std::uint32_t> groups,
                                       std::span<const std::uint8_t> labels, std::span<const double> shares,
                                       std::uint64_t seed);

// Each class cut into consecutive blocks, as scikit-learn's StratifiedKFold does without shuffling.
std::vector<std::uint32_t> deal_in_order(std::span<const std::uint8_t> labels, std::uint32_t folds);

// Tests on the windows of one part and trains on the rest.
Split split_at(std::span<const std::uint32_t> parts, std::uint32_t test_part);

// About `share` of each class to test on, sharing no 20-mer with the rest. A share of 0 holds out nothing.
Split hold_out(const Dataset& data, double share, std::uint64_t seed);

}  // namespace sixma
