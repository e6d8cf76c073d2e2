// Training on part of the data.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "model/learner.hpp"

namespace sixma {

// A random choice of `rows`, in order, with `ratio` negatives to each positive. Just one class loses rows.
std::vector<std::uint32_t> undersample(Rows rows, std::span<const std::uint8_t> labels, double ratio,
                                       std::uint64_t seed);

// Fits `learner` to an undersample of the rows of each fit, so test windows keep the data's own ratio.
std::unique_ptr<Learner> with_ratio(std::unique_ptr<Learner> learner, const Dataset& data, double ratio);

// Removes the windows that share a 20-mer with any window in the files, and returns their number.
std::size_t exclude_overlaps(Dataset& data, std::span<const std::string> paths);

}  // namespace sixma
