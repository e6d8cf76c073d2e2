#include "model/predictor.hpp"

#include <bit>

namespace sixma {

void Predictor::scan(const PackedStretch& stretch, float threshold, std::vector<SiteCall>& calls) {
  constexpr std::size_t kBatch = std::size_t{1} << 16;
  const int window_words = words_for(stretch.window_length);
  std::vector<SiteCall> sites;
  std::vector<BasePlanes> windows;
  calls.clear();
  for (std::size_t word = 0; word < stretch.word_count;) {
    sites.clear();
    for (; word < stretch.word_count && sites.size() + 64 <= kBatch; ++word)
      for (std::uint64_t bits = stretch.sites(word); bits != 0; bits &= bits - 1) {
        const auto offset = static_cast<std::uint32_t>(64 * word + std::countr_zero(bits));
        sites.push_back({offset, stretch.strand(offset)});
      }
    if (sites.empty()) break;
    windows.resize(sites.size() * window_words);
    for (std::size_t i = 0; i < sites.size(); ++i)
      stretch.cut_window(sites[i].offset, sites[i].strand, &windows[i * window_words]);
    const std::vector<float> scores = score({windows.data(), sites.size(), stretch.window_length});
    for (std::size_t i = 0; i < sites.size(); ++i)
      if (scores[i] >= threshold) calls.push_back({sites[i].offset, sites[i].strand, scores[i]});
  }
}

}  // namespace sixma
