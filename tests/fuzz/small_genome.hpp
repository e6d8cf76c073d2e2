// The genome that fuzzed regions, calls and variants are about.
#pragma once

#include <string_view>

#include "data/io/input.hpp"
#include "data/windows.hpp"

namespace sixma {

inline constexpr WindowShape kSmallShape{.length = 11};

// chr1 has 90 bases, and chr2 has 30.
Input small_genome();

// Reads `bytes` as site calls in any format, and lays them over it.
void lay_calls(std::string_view bytes);

}  // namespace sixma
