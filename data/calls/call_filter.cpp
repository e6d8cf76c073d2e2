#include "data/calls/call_filter.hpp"

namespace sixma {
namespace {

// 7% read as 7 / 100 is a little over 0.07.
constexpr double kRounding = 1e-12;

bool fails(std::optional<double> value, std::optional<double> least) {
  return least > 0 && (!value || *value + kRounding < least);
}

}  // namespace

CallFilter CallFilter::for_format(CallFormat format) const {
  CallFilter filter = *this;
  if (format == CallFormat::kGff) filter.min_score = min_score.value_or(30);
  if (format == CallFormat::kBedMethyl) {
    filter.min_coverage = min_coverage.value_or(10);
    filter.min_fraction = min_fraction.value_or(0.5);
  }
  return filter;
}

Evidence CallFilter::judge(const Call& call, CallFormat format, RowCounts& counts) const {
  // Only bedMethyl has rows for sites that are not called.
  const bool called = format != CallFormat::kBedMethyl || call.fraction > unmodified_fraction + kRounding;
  const auto drop = [called](std::uint64_t& count) {
    ++count;
    return called ? Evidence::kDoubtful : Evidence::kNone;
  };
  ++counts.rows;
  if (!call.of_mark) return drop(counts.other_mark);
  if (fails(call.coverage, min_coverage)) return drop(counts.low_coverage);
  if (!called && call.fraction && call.coverage > 0) {
    ++counts.unmodified;
    return Evidence::kUnmodified;
  }
  if (fails(call.score, min_score)) return drop(counts.low_score);
  if (!called || fails(call.fraction, min_fraction)) return drop(counts.low_fraction);
  ++counts.modified;
  return Evidence::kModified;
}

}  // namespace sixma
