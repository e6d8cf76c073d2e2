#pragma once

#include <cstdint>
#include <optional>

#include "data/calls/call_reader.hpp"

namespace sixma {

// What rows make of a site. Where they disagree, the last of these wins.
enum class Evidence : std::uint8_t {
  kNone,
  kUnmodified,  // Well covered, and hardly a read is modified.
  kDoubtful,    // Called, but weakly or as another mark. It is of neither class.
  kModified
};

// Each row is in one count besides `rows`.
struct RowCounts {
  std::uint64_t rows = 0;
  std::uint64_t other_mark = 0;
  std::uint64_t low_coverage = 0;
  std::uint64_t unmodified = 0;
  std::uint64_t low_score = 0;
  std::uint64_t low_fraction = 0;
  std::uint64_t modified = 0;
};

// A row that lacks a value fails a filter on it.
struct CallFilter {
  std::optional<double> min_score{};
  std::optional<double> min_coverage{};
  std::optional<double> min_fraction{};
  double unmodified_fraction = 0.05;

  // With the field's usual limits where none was chosen.
  CallFilter for_format(CallFormat format) const;
  Evidence judge(const Call& call, CallFormat format, RowCounts& counts) const;
};

}  // namespace sixma
