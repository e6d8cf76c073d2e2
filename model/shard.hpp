#pragma once

#include <cstdint>
#include <string_view>

#include "data/io/text.hpp"
#include "model/usage_error.hpp"

namespace sixma {

// One task of a job array.
struct Shard {
  std::uint32_t index = 0;
  std::uint32_t count = 1;
};

inline Shard parse_shard(std::string_view text) {
  const std::size_t slash = text.find('/');
  const auto index = parse_number<std::uint32_t>(text.substr(0, slash));
  const auto count = parse_number<std::uint32_t>(text.substr(slash + 1));
  if (slash == std::string_view::npos || !index || !count || *index >= *count)
    throw UsageError("--shard: " + excerpt(text) + " is not I/N with I from 0 to N - 1");
  return {*index, *count};
}

}  // namespace sixma
