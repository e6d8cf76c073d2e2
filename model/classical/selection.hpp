#pragma once

#include <cstdint>
#include <vector>

#include "model/classical/feature_table.hpp"

namespace sixma {

enum class Selector { kXgboost, kFTest };

// Each column's F statistic in a one-way analysis of variance between the classes.
std::vector<double> f_statistics(const FeatureTable& features, LabelSpan labels);

// The columns whose importance is at least the mean, in order. There is always one.
std::vector<std::uint32_t> select_columns(Selector selector, const FeatureTable& features, LabelSpan labels);

}  // namespace sixma
