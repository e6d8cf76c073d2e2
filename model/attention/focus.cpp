#include "model/attention/focus.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "data/windows.hpp"

namespace sixma {
namespace {

constexpr int kRegion = 4;
constexpr float kMostAtPeak = 0.5F;
constexpr float kFewestWithRegion = 0.05F;

}  // namespace

double unevenness(std::span<const float> attention, int window_length) {
  double excess = 0;
  for (const float weight : attention) excess += std::max(0.0, weight - 1.0 / window_length);
  return excess * window_length / static_cast<double>(attention.size());
}

Focus Focus::measure(std::span<const float> attention, int window_length) {
  const std::size_t windows = attention.size() / window_length;
  std::vector<double> sums(window_length);
  std::size_t with_region = 0;
  for (std::size_t window = 0; window < windows; ++window) {
    int run = 0;
    int longest = 0;
    for (int p = 0; p < window_length; ++p) {
      const float weight = attention[window * window_length + p];
      sums[p] += weight;
      run = is_active(weight, window_length) ? run + 1 : 0;
      longest = std::max(longest, run);
    }
    if (longest >= kRegion) ++with_region;
  }
  const auto peak = std::ranges::max_element(sums);
  return {static_cast<int>(peak - sums.begin()) - window_length / 2, static_cast<float>(*peak / windows),
          static_cast<float>(with_region) / windows};
}

bool Focus::collapsed() const { return peak_share > kMostAtPeak || with_region < kFewestWithRegion; }

std::string Focus::describe() const {
  return fmt::format("{}{:.0f}% at offset {:+}; {:.0f}% of positives have {} active bases in a row",
                     collapsed() ? "collapsed: " : "", 100 * peak_share, peak_offset, 100 * with_region,
                     kRegion);
}

void Focus::store(TensorFile& file) const {
  const float shares[] = {peak_share, with_region};
  file.set_text("focus.peak_offset", fmt::to_string(peak_offset));
  file.set<float>("focus.shares", shares);
}

std::optional<Focus> Focus::load(const TensorFile& file) {
  if (!file.has("focus.shares")) return std::nullopt;
  const std::vector<float> shares = file.get<float>("focus.shares", {2});
  return Focus{static_cast<int>(file.integer("focus.peak_offset", -kLongestWindow, kLongestWindow)),
               shares[0], shares[1]};
}

}  // namespace sixma
