#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "data/dataset.hpp"

namespace sixma {

struct Copies {
  std::size_t duplicates = 0;       // Windows that equal an earlier one.
  std::size_t in_both_classes = 0;  // Distinct sequences.
};

// Among `rows` of the data.
Copies count_copies(const Dataset& data, std::vector<std::uint32_t> rows);

}  // namespace sixma
